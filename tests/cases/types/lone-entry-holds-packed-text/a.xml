<items>
  <item id="1">
    <stats key="tags" value="a,b"/>
    <costs key="wood" value="3"/><costs key="gold" value="1,2"/><costs key="wood" value="4"/>
  </item>
  <item id="2"><stats key="tags" value="a,b"/><stats key="tags" value="c"/></item>
  <item id="3"><stats key="hp" value="2"/><notes key="en" value="Axe"/></item>
  <item id="4"><stats hp="7"/></item>
</items>
