<cues>
  <cue id="1" step.do="say" step.parts.0=" " step.parts.1="a"/>
  <cue id="2" step.do="count" step.parts.0=" " step.parts.1="7"/>
</cues>
