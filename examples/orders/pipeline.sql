-- Order documents in a stage become a dynamic Iceberg table of daily sales.
-- From the root of the checkout:  ./firn run examples/orders/pipeline.sql

-- Each run starts afresh. Only the refresh history remembers earlier runs.
SET started = CURRENT_TIMESTAMP();
CREATE OR REPLACE DATABASE orders_example;

-- 1. Where the tables go, where the files land, and a read-only table over those files.

CREATE EXTERNAL VOLUME IF NOT EXISTS orders_volume STORAGE_LOCATIONS = ((
  NAME = 'local' STORAGE_PROVIDER = 'LOCAL' STORAGE_BASE_URL = 'file://./lakehouse/orders-volume/'));

CREATE STAGE landing URL = 'file://./examples/orders/landing/';

CREATE EXTERNAL TABLE orders (
  placed_on DATE AS TO_DATE(SPLIT_PART(METADATA$FILENAME, '/', 2), 'YYYY-MM-DD'),
  order_no INT AS (VALUE:id::INT),
  country VARCHAR AS (VALUE:customer.country::VARCHAR))
PARTITION BY (placed_on)
LOCATION = @landing/orders/ FILE_FORMAT = (TYPE = JSON) REFRESH_ON_CREATE = FALSE;

-- Only the first day for now. Step 4 registers the second.
ALTER EXTERNAL TABLE orders REFRESH '2026-03-01/';

-- 2. A managed Iceberg table, changed by each kind of DML.

CREATE ICEBERG TABLE products (code STRING NOT NULL, category STRING, price NUMBER(12,2))
CATALOG = 'SNOWFLAKE' EXTERNAL_VOLUME = 'orders_volume' BASE_LOCATION = 'products/';

INSERT INTO products VALUES
  ('AXE', 'climbing', 89.00), ('ROPE', 'climbing', 120.00), ('TENT', 'camping', 300.00),
  ('STOVE', 'camping', 45.50), ('SLED', 'winter', 150.00);

UPDATE products SET price = price * 0.9 WHERE code = 'TENT';

DELETE FROM products WHERE category = 'winter';

MERGE INTO products p
USING (SELECT * FROM VALUES ('ROPE', 'climbing', 110.00), ('MAP', 'books', 12.25) AS v (code, category, price)) s
ON p.code = s.code
WHEN MATCHED THEN UPDATE SET price = s.price
WHEN NOT MATCHED THEN INSERT (code, category, price) VALUES (s.code, s.category, s.price);

-- 3. A chain of dynamic Iceberg tables. The first refreshes only when the second needs it to.

CREATE DYNAMIC ICEBERG TABLE order_items TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL
CATALOG = 'SNOWFLAKE' EXTERNAL_VOLUME = 'orders_volume' BASE_LOCATION = 'order_items/' AS
SELECT o.placed_on, o.order_no, item.value:code::STRING AS code, item.value:units::INT AS units
FROM orders o, LATERAL FLATTEN(INPUT => o.value:items) item;

CREATE DYNAMIC ICEBERG TABLE daily_sales TARGET_LAG = '1 minute' REFRESH_MODE = INCREMENTAL
CATALOG = 'SNOWFLAKE' EXTERNAL_VOLUME = 'orders_volume' BASE_LOCATION = 'daily_sales/' AS
SELECT i.placed_on, p.category, SUM(i.units * p.price) AS revenue, COUNT(*) AS line_count
FROM order_items i JOIN products p ON p.code = i.code
GROUP BY i.placed_on, p.category;

-- 4. A new day's files and a new price. The first refresh works on what changed; the second finds nothing to do.

ALTER EXTERNAL TABLE orders REFRESH;

UPDATE products SET price = 95.00 WHERE code = 'AXE';

ALTER DYNAMIC TABLE daily_sales REFRESH;

ALTER DYNAMIC TABLE daily_sales REFRESH;

SELECT * FROM daily_sales ORDER BY placed_on, category;

SELECT name, refresh_action, rows_inserted, rows_updated, rows_deleted
FROM TABLE(INFORMATION_SCHEMA.DYNAMIC_TABLE_REFRESH_HISTORY(NAME => 'daily_sales'))
WHERE refresh_trigger = 'MANUAL' AND refresh_start_time >= $started
ORDER BY refresh_start_time;
