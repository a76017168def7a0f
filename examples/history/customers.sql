-- A slowly changing dimension of type 2: every version of each customer, with the time for which it held.

CREATE OR REPLACE DATABASE customer_history;

CREATE TABLE customers (id INT, name STRING, town STRING);
CREATE TABLE versions (id INT, name STRING, town STRING, valid_from TIMESTAMP_LTZ, valid_to TIMESTAMP_LTZ);
CREATE STREAM customer_changes ON TABLE customers;

-- An update arrives as a DELETE, which closes the current version, and an INSERT, which opens the next.
CREATE TASK keep_versions
  WHEN SYSTEM$STREAM_HAS_DATA('customer_changes')
AS
  MERGE INTO versions v USING customer_changes c
    ON v.id = c.id AND v.valid_to IS NULL AND c.METADATA$ACTION = 'DELETE'
  WHEN MATCHED THEN UPDATE SET valid_to = CURRENT_TIMESTAMP
  WHEN NOT MATCHED AND c.METADATA$ACTION = 'INSERT' THEN
    INSERT VALUES (c.id, c.name, c.town, CURRENT_TIMESTAMP, NULL);

-- After ALTER TASK keep_versions RESUME, a scheduler would do what EXECUTE TASK does here.
INSERT INTO customers VALUES (1, 'Harbour Books', 'Bergen'), (2, 'Fjord Cycles', 'Alta');
EXECUTE TASK keep_versions AWAIT;

UPDATE customers SET town = 'Oslo' WHERE id = 1;
DELETE FROM customers WHERE id = 2;
INSERT INTO customers VALUES (3, 'North Tools', 'Bodø');
EXECUTE TASK keep_versions AWAIT;

SELECT id, town, valid_to IS NULL AS is_current FROM versions ORDER BY id, valid_from;
