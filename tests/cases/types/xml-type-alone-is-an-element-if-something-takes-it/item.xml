<items xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
  <item id="1">
    <typed xsi:type="stun"/>
    <named xsi:type="Burn"/>
    <other xsi:type="ArrayOfOther"/>
    <plain xsi:type="ArrayOfStun"/>
  </item>
</items>
