<spells><spell id="1"><stats><stray/><stat key="hp" value="5" unit="x"/></stats></spell></spells>
