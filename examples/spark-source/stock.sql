-- A dynamic table over a table that Spark writes, both in an Iceberg REST catalog. In Spark:
--
--   CREATE TABLE depot.movements (sku STRING, units INT) USING iceberg;
--   INSERT INTO depot.movements VALUES ('AXE', 5), ('AXE', -2), ('MAP', 1);
--
-- Run this again after Spark's next change. Spark reads the result as depot.stock.

CREATE CATALOG INTEGRATION IF NOT EXISTS company CATALOG_SOURCE = ICEBERG_REST TABLE_FORMAT = ICEBERG ENABLED = TRUE
  REST_CONFIG = (CATALOG_URI = $catalog_uri);

CREATE DATABASE IF NOT EXISTS company LINKED_CATALOG = (CATALOG = 'company');

CREATE DYNAMIC TABLE IF NOT EXISTS company.depot.stock TARGET_LAG = '1 minute' REFRESH_MODE = INCREMENTAL AS
SELECT sku, SUM(units) AS units FROM company.depot.movements GROUP BY sku;

ALTER DYNAMIC TABLE company.depot.stock REFRESH;

SELECT * FROM company.depot.stock ORDER BY sku;
