CREATE TABLE orders_raw (doc VARIANT);
CREATE STAGE landing URL = 's3://bucket/';
