<quests>
  <quest id="1">
    <lines>
      <line>Go north</line>
      <line xml:lang="de">Geh nach Norden</line>
      <line xml:lang="fr"/>
      <line>Wait</line>
      <line xml:lang="de">Warte</line>
    </lines>
    <hints>
      <easy>Look up</easy>
      <hard>Dig</hard>
      <easy>Look down</easy>
      <hard xml:lang="de">Grab</hard>
    </hints>
  </quest>
</quests>
