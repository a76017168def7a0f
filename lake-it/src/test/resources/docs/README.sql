CREATE DATABASE orders_example;
CREATE TABLE orders AS SELECT CURRENT_DATE AS placed_on, {'items': [{'code': 'AXE', 'units': 2}]} AS value;
CREATE TABLE products AS SELECT 'AXE' AS code, 'climbing' AS category, 89 AS price;
