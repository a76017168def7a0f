CREATE TABLE orders AS SELECT 1 AS id, 2000 AS total;
CREATE TABLE large (id INT, total INT);
CREATE TABLE small LIKE large;
CREATE TABLE rejected LIKE large;
CREATE TABLE review (id INT);
-- then
CREATE TABLE stock (sku STRING, units INT);
CREATE TABLE delivery AS SELECT 'AXE' AS sku, 2 AS units, FALSE AS withdrawn;
