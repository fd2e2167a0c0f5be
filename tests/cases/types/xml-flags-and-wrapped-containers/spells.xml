<spells>
  <spell id="1">
    <marks><fire/><flag>wind</flag></marks>
    <effects><effect type="heal" amount="1"/><effect type="heal" amount="2"/></effects>
    <costs><cost gold="1"/><cost gems="2"/></costs>
    <stats><stat key="hp" value="5"/><stat key="mp">6</stat><stat key="none"/></stats>
    <weak><wolf>fire</wolf><bat>wind</bat><wolf>ice</wolf></weak>
  </spell>
  <spell id="2">
    <marks>ice</marks>
    <marks>fire</marks>
    <effects><type>heal</type><amount>3</amount></effects>
    <costs><gold>4</gold></costs>
  </spell>
  <spell id="3"><effects type="heal"><amount>4</amount></effects><costs gold="1"><gems>2</gems></costs></spell>
</spells>
