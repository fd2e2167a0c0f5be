<items><item id="1"><_delete/></item></items>
