<items>
  <item id="1"><effect Type="harm" type="heal"/></item>
  <item id="2"><effect type="heal"/></item>
</items>
