CREATE TABLE shields (id, price);
