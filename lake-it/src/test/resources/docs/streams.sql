CREATE TABLE orders (id INT);
CREATE TABLE audit (id INT, action STRING, is_update BOOLEAN);
-- then
INSERT INTO orders VALUES (1);
