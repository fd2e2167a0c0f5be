<quests>
  <quest id="1" title="Goat">
    <title xml:lang="de">Ziege</title>
    <title xml:lang="de">Geiss</title>
  </quest>
</quests>
