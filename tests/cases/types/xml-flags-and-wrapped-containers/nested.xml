<spells><spell><id><value>1</value></id></spell></spells>
