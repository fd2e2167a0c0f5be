<config version="2"><rules/></config>
