<items><item id="1">
<use type="" amount=""/><uses><type/><amount/></uses><uses type="heal" amount="2"/>
</item></items>
