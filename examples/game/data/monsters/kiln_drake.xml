<monster level="14" tint="214, 72, 20">
  <name>Kiln Drake</name>
  <name xml:lang="de">Ofendrache</name>
  <resists element="fire" share="100%"/>
  <resists element="venom" share="50%"/>
  <drops>
    <drop item="cinder"/>
    <drop item="ember_blade" chance="2%"/>
  </drops>
</monster>
