<items><item id="1"><lock.open/></item><item id="2"/></items>
