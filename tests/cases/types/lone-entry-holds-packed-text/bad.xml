<items><item id="1">
<costs key="gold" value="x"/>
<costs key="gold" value="1"/>
</item></items>
