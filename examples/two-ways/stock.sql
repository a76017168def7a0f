-- The stock of each product, kept twice from the same movements: by a stream and a task, and by a dynamic table.

CREATE OR REPLACE DATABASE two_ways;
CREATE TABLE movements (id INT, product STRING NOT NULL, units INT NOT NULL);

-- Step by step: turn each change into a difference, and add it in. The count tells when a product's last row has gone.
CREATE TABLE stock_by_task (product STRING, units INT, movements INT);
CREATE STREAM new_movements ON TABLE movements;
CREATE TASK keep_stock
  SCHEDULE = '1 minute'
  WHEN SYSTEM$STREAM_HAS_DATA('new_movements')
AS
  MERGE INTO stock_by_task s
  USING (
    SELECT product, SUM(sign * units) AS units, SUM(sign) AS movements
    FROM (SELECT product, units, IFF(METADATA$ACTION = 'INSERT', 1, -1) AS sign FROM new_movements)
    GROUP BY product
  ) d ON s.product = d.product
  WHEN MATCHED AND s.movements + d.movements = 0 THEN DELETE
  WHEN MATCHED THEN UPDATE SET units = s.units + d.units, movements = s.movements + d.movements
  WHEN NOT MATCHED THEN INSERT ALL BY NAME;

-- Declared: say what the result is.
CREATE DYNAMIC TABLE stock_declared TARGET_LAG = '1 minute' AS
  SELECT product, SUM(units) AS units, COUNT(*) AS movements FROM movements GROUP BY product;

INSERT INTO movements VALUES (1, 'rope', 10), (2, 'rope', -3), (3, 'axe', 4), (4, 'tent', 2);
EXECUTE TASK keep_stock AWAIT;
ALTER DYNAMIC TABLE stock_declared REFRESH;

UPDATE movements SET product = 'stove' WHERE id = 3;
UPDATE movements SET units = -4 WHERE id = 2;
INSERT INTO movements VALUES (5, 'tent', 1);
EXECUTE TASK keep_stock AWAIT;
ALTER DYNAMIC TABLE stock_declared REFRESH;

SELECT * FROM stock_by_task ORDER BY product;
SELECT * FROM stock_declared ORDER BY product;
