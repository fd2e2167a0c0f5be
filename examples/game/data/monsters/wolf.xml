<monster name="Grey Wolf" level="2" tint="128, 128, 136">
  <resists element="frost" share="25%"/>
  <drops>
    <drop item="wolf_pelt" chance="0.8"/>
    <drop item="tonic" chance="0.1"/>
  </drops>
</monster>
