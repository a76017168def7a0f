CREATE TABLE orders AS SELECT 7 AS id;
-- then
DROP TABLE orders;
