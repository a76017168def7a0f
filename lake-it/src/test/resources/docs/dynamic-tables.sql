CREATE TABLE items AS SELECT DATE '2026-03-01' AS placed_on, 'AXE' AS code, 2 AS units;
CREATE TABLE products AS SELECT 'AXE' AS code, 'climbing' AS category, 89 AS price;
