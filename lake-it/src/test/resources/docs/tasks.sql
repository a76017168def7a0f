CREATE TABLE orders (id INT, total INT);
CREATE TABLE inbox LIKE orders;
CREATE STREAM arrivals ON TABLE inbox;
