<item price="3"/>
