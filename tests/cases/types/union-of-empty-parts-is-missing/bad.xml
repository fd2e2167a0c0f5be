<items><item id="1"><use type="" amount="2"/></item></items>
