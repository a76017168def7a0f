CREATE TABLE orders (id INT);
CREATE STAGE landing URL = 's3://bucket/parquet/';
COPY INTO @landing/orders/ FROM (SELECT 1 AS id) FILE_FORMAT = (TYPE = PARQUET) HEADER = TRUE;
