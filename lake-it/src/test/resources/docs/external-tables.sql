-- then
-- then
COPY INTO @landing/hits/year=2026/month=03/a.parquet FROM (SELECT '/' AS "url")
  FILE_FORMAT = (TYPE = PARQUET) HEADER = TRUE SINGLE = TRUE;
-- then
ALTER TABLE orders RENAME TO t;
