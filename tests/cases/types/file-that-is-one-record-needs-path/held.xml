<pack price="1"><item price="3"/></pack>
