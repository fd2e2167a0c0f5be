<effects xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
  <effect xsi:type="Stun"/>
  <effect xsi:type="Burn" turns="3"/>
  <effect/>
</effects>
