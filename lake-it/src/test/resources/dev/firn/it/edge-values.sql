# Statements, with an empty line between them. Each query must give the same text on both warehouses, in the same order.
# One with a column called `failing` must give the same error.
CREATE TABLE n (id INT, i BIGINT, j BIGINT, d NUMBER(12,2), e NUMBER(9,4), w NUMBER(38,10), h NUMBER(38,0), f FLOAT, g FLOAT)

INSERT INTO n VALUES
  (1, 7, 2, 10.05, 3, 1234567890123456.0123456789, 99999999999999999999, 2.5, 0.1),
  (2, -7, 3, -0.05, -0.0007, -0.0000000005, -25, -0.5, '-0.0'::FLOAT),
  (3, 0, -1, 0.00, 16, 0.0000012345, 35, 'NaN'::FLOAT, 'NaN'::FLOAT),
  (4, 9007199254740993, 64, 9999999999.99, 0.0001, 2.5, 1, 1.5e20, '-inf'::FLOAT),
  (5, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
  (6, 25, -4, 2.25, 12345.6789, -1000000.45, -150, 1234567.8125, 0),
  (7, 1, 7, -2.35, 1.9999, 0.3333333333, 0, 1.25e-7, 0.30000000000000004),
  (8, 1, 1, 1, 2, 0.5, 5, 'inf'::FLOAT, NULL)

CREATE TABLE s (id INT, t VARCHAR, u VARCHAR, k INT)

INSERT INTO s VALUES
  (1, 'Hello, wörld 😀 ß', 'l', 2), (2, '', '', 0), (3, NULL, 'a', 1), (4, 'a%b_c\\d', '%', -2), (5, '  x\ny"\t', ' x', 40),
  (6, 'a,,b,', ',', -1), (7, 'abc', NULL, NULL), (8, '#1 {it''s} 12 ab345', 'ab', -40), (9, 'abc', '', 4)

CREATE TABLE c (id INT, t VARCHAR)

INSERT INTO c VALUES
  (1, ' 12.5 '), (2, '1e3'), (3, '-.5'), (4, '1_000'), (5, 'NaN'), (6, '-Infinity'), (7, 'yes'), (8, ''), (9, NULL), (10, '0x1F'),
  (11, '99999999999999999999'), (12, '1d'), (13, '+0'), (14, 'CAFE')

CREATE TABLE t (id INT, d DATE, n TIMESTAMP_NTZ, l TIMESTAMP_LTZ, c TIME, k INT, x VARCHAR)

INSERT INTO t VALUES
  (1, '2024-02-29', '2024-01-31 23:59:59.999999', '2024-03-10 09:30:00.123456 +00:00', '23:59:59.999999', 1, '2024-2-9T01:02:03.1234567Z'),
  (2, '1969-12-31', '1969-12-31 23:59:59.000001', '2023-11-05 08:30:00 +00:00', '00:00:00', -13, '2023-02-30'),
  (3, '1582-10-10', '1500-03-01 00:00:00.5', '2000-01-01 00:00:00 +05:30', '12:30:01.25', 400, ' 2020-06-01 23:30 -05:30'),
  (4, NULL, NULL, NULL, NULL, NULL, NULL),
  (5, '2021-01-03', '2024-12-30 12:00:00', '2024-11-03 09:30:00 +00:00', '01:00:00', 0, 'never')

CREATE TABLE j (id INT, x VARCHAR)

INSERT INTO j VALUES
  (1, '{"b": [1, 2.50, 1e2, null], "a": {"é😀": "x\\"y\\u0001", "a b": 12345678.5}, "a!": -0.0, "": true}'),
  (2, '[3, "a,]", -1.5, 0.000001, 1234567890.1234567, false, null, 3]'), (3, '"text"'), (4, 'null'), (5, NULL), (6, ' '),
  (7, '[[], {}, [1, [2]], {"0": 1}]'), (8, '12.5'), (9, '{}'), (10, '[]')

SELECT id, i + j, d + e, d - w, h + e, d * e, w * e, w * w, i * d, -d, ABS(w), SIGN(d), SIGN(f) FROM n WHERE id <> 4 AND id <> 1 ORDER BY id

SELECT id, i / j, d / e, e / 3, w / e, h / j, h / 7.5, i % j, d % e, w % 0.7, DIV0(d, i), DIV0NULL(f, g), f % 2 FROM n ORDER BY id

SELECT id, ROUND(d, 1), ROUND(d, 1, 'HALF_TO_EVEN'), ROUND(h, -1), ROUND(h, -1, 'HALF_TO_EVEN'), ROUND(i, -1), ROUND(w, j), CEIL(d),
  FLOOR(w), CEIL(e, 2), FLOOR(d, -1), TRUNC(w, 3), TRUNC(d), ROUND(f), ROUND(f, 2), CEIL(f), FLOOR(g, -1), TRUNC(f) FROM n ORDER BY id

SELECT id, f::VARCHAR, g::VARCHAR, w::VARCHAR, w::FLOAT, i::FLOAT, d::INT, TRY_CAST(h::VARCHAR AS NUMBER(3,1)), d::BOOLEAN, f::VARIANT,
  w::VARIANT, e::VARIANT, w::VARIANT::FLOAT, f::VARIANT::VARCHAR, IFF(ABS(f) < 1e9, f, 0)::NUMBER(12,3), SQRT(ABS(g)), DEGREES(f) FROM n ORDER BY id

SELECT id, f = g, f <> g, f < g, f <= g, f > g, f >= 2.5, 2.5 < f, NOT f < 1, g IN (0, 'NaN'::FLOAT), f IN (SELECT g FROM n), GREATEST(f, g),
  LEAST(f, g), GREATEST_IGNORE_NULLS(f, g), LEAST_IGNORE_NULLS(i, j, 3), w = h, h < d, NULLIF(g, 0), DECODE(f, g, 1, 0) FROM n ORDER BY f DESC, id

SELECT id, HASH(i), HASH(d), HASH(w, h), HASH(f), HASH(g), HASH(f * 1e-5, f * 1e10), HASH(i > 0, d::VARIANT), BITAND(i, j), BITXOR(i, j), BITNOT(i),
  BITSHIFTRIGHT(i, ABS(j)), GETBIT(i, ABS(j)) FROM n ORDER BY g NULLS FIRST, id

SELECT SUM(i), SUM(i * 1023), AVG(d), AVG(w), AVG(i), MIN(f), MAX(f), COUNT(DISTINCT g), COUNT(DISTINCT i, j), COUNT_IF(d > 0), MEDIAN(d), VARIANCE(e),
  VAR_POP(j), PERCENTILE_DISC(0.3) WITHIN GROUP (ORDER BY e DESC), PERCENTILE_CONT(0.3) WITHIN GROUP (ORDER BY e), MODE(i), MAX_BY(id, f),
  MIN_BY(d, g), MAX_BY(e, d, 3), BITOR_AGG(j), BOOLAND_AGG(i > 0), HASH_AGG(i, d), REGR_COUNT(i, g), LISTAGG(DISTINCT j, ';') WITHIN GROUP (ORDER BY j DESC),
  ARRAY_AGG(d) WITHIN GROUP (ORDER BY f DESC), OBJECT_AGG(id::VARCHAR, e::VARIANT) FROM n

SELECT SUM(i), AVG(d), MIN_BY(i, d, 2), MAX(f), MEDIAN(d), VARIANCE(e), MODE(i), LISTAGG(i), ARRAY_AGG(i), HASH_AGG(i), PERCENTILE_CONT(0.3) WITHIN GROUP (ORDER BY f) FROM n WHERE id > 99

SELECT id, RANK() OVER (ORDER BY g DESC), LAG(d, -1) OVER (ORDER BY id), LEAD(i, 2, 0) IGNORE NULLS OVER (ORDER BY id), NTILE(3) OVER (ORDER BY id),
  AVG(d) OVER (ORDER BY id ROWS 1 PRECEDING), SUM(j) OVER (ORDER BY d RANGE BETWEEN 3 PRECEDING AND CURRENT ROW), MAX(f) OVER (PARTITION BY g),
  NTH_VALUE(e, 2) FROM LAST OVER (ORDER BY id), RATIO_TO_REPORT(e) OVER (), COUNT(DISTINCT i) OVER (), CUME_DIST() OVER (ORDER BY j) FROM n ORDER BY id

SELECT a.id, b.id FROM n a FULL JOIN n b ON a.g = b.g AND a.id < b.id ORDER BY 1, 2

SELECT id, i > ALL (SELECT j FROM n WHERE j < 3), i < ANY (SELECT j FROM n), (i, j) IN (SELECT j, i FROM n), j NOT IN (SELECT i FROM n b WHERE b.id < a.id),
  (SELECT COUNT(*) + a.j FROM n b WHERE b.j = a.i), (SELECT MAX(b.d + a.d) FROM n b WHERE b.j < a.j), (SELECT e FROM n b WHERE b.id = a.j) FROM n a ORDER BY id

SELECT a.id, x.id, x.r FROM n a LEFT JOIN LATERAL (SELECT id, RANK() OVER (ORDER BY d) r FROM n b WHERE b.j > a.j ORDER BY id LIMIT 2) x ON TRUE ORDER BY 1, 2

SELECT id, (SELECT COUNT(*) FROM (SELECT j FROM n b WHERE b.i = a.i UNION SELECT a.j)), EXISTS (SELECT 1 FROM n b WHERE b.id > a.id
  AND EXISTS (SELECT 1 FROM n c WHERE c.j = a.i AND c.id = b.id)) FROM n a ORDER BY id

SELECT a.id, b.id FROM n a LEFT JOIN n b ON a.i + b.j IN (SELECT j FROM n) ORDER BY 1, 2

SELECT a.id, b.id FROM n a ASOF JOIN n b MATCH_CONDITION (a.d > b.e) ORDER BY 1

SELECT id, SUBSTR(t, k), SUBSTR(t, k, 3), SUBSTR(t, 2, k), LEFT(t, k), RIGHT(t, k), INSERT(t, k, 1, u), SPLIT_PART(t, u, k), STRTOK(t, u, k), POSITION(u, t),
  POSITION(u, t, k), CONTAINS(t, u), STARTSWITH(t, u), ENDSWITH(t, u), EDITDISTANCE(t, u, k), LPAD(t, k, u), RPAD(t, k + 9, u), TRIM(t, u), LTRIM(t) FROM s ORDER BY t, id

SELECT id, UPPER(t), LOWER(t), INITCAP(t), INITCAP(t, u), REPLACE(t, u, '<>'), TRANSLATE(t, 'lal😀', 'XY'), REVERSE(t), REPEAT(u, k), CONCAT_WS(u, t, t), LENGTH(t),
  OCTET_LENGTH(t), ASCII(t), UNICODE(t), CHR(k + 200), MD5(t), SHA1(t), SHA2(t, 512), HEX_ENCODE(t), BASE64_ENCODE(t), HASH(t), HASH(MD5_BINARY(t)),
  t::VARIANT, t::VARIANT::VARCHAR, SPLIT(t, u), STRTOK_TO_ARRAY(t, u) FROM s ORDER BY id

SELECT id, t LIKE '%\\%', t LIKE u || '%', t LIKE '%d _ %', t ILIKE '%WÖ%', t LIKE 'a!%b!_c\\_' ESCAPE '!', t ILIKE 'A.%%' ESCAPE '.', t RLIKE '.*', t RLIKE '[[:alpha:]]+|a,+b.',
  REGEXP_LIKE(t, '.*y\\W+$', 's'), REGEXP_SUBSTR(t, '\\w+', 1, 2), REGEXP_SUBSTR(t, '([a-z]+)(\\d+)', 1, 1, 'e'), REGEXP_COUNT(t, '[^\\w\\s]'),
  REGEXP_REPLACE(t, '(\\d)', '$\\11\\\\'), REGEXP_REPLACE(t, '^.') FROM s ORDER BY id

SELECT id, TRY_CAST(t AS INT), TRY_CAST(t AS NUMBER(5,1)), TRY_CAST(t AS FLOAT), TRY_CAST(t AS BOOLEAN), TRY_CAST(t AS BINARY), TRY_CAST(t AS VARCHAR(3)) FROM c ORDER BY id

SELECT id, YEAR(n), QUARTER(d), WEEK(d), YEAROFWEEK(d), WEEKISO(n), DAYOFWEEK(d), DAYOFYEAR(n), HOUR(d), SECOND(n), DATE_PART(nanosecond, n), DATE_PART(epoch_millisecond, n),
  DATE_PART(epoch, l), DAYNAME(d), MONTHNAME(n), DATE_TRUNC(week, n), DATE_TRUNC(quarter, d), DATE_TRUNC(millisecond, n), DATE_TRUNC(hour, c), DATE_TRUNC(day, l),
  LAST_DAY(d), NEXT_DAY(d, 'su'), PREVIOUS_DAY(n, 'we'), TIME_SLICE(n, 7, 'minute', 'END'), TIME_SLICE(d, 2, 'week'), TIME_SLICE(d, 5, 'month') FROM t ORDER BY id

SELECT id, DATEADD(month, k, n), DATEADD(quarter, k, d), DATEADD(year, k, d), DATEADD(hour, k, c), DATEADD(microsecond, k, n), DATEADD(microsecond, k, c), DATEADD(nanosecond, k, n),
  DATEADD(minute, k, d), DATEADD(day, k, l), d + k, ADD_MONTHS(n, k), ADD_MONTHS(d, k), DATEDIFF(week, d, n), DATEDIFF(quarter, n, d), DATEDIFF(hour, n, l), DATEDIFF(microsecond, d, n),
  DATEDIFF(second, c, '12:00'::TIME), MONTHS_BETWEEN(n, d), DATE_FROM_PARTS(2000, k, k), TIME_FROM_PARTS(k, k, k, k), TIMESTAMP_FROM_PARTS(d, c), TIMESTAMP_FROM_PARTS(1999, k, 1, k, 0, 0, k) FROM t ORDER BY id

SELECT id, d::VARCHAR, n::VARCHAR, l::VARCHAR, c::VARCHAR, n::DATE, n::TIME, n::TIMESTAMP_NTZ(3), l::DATE, d::TIMESTAMP_LTZ, n::VARIANT, d::VARIANT::DATE, TRY_TO_DATE(x), TRY_TO_TIMESTAMP(x),
  TRY_TO_TIMESTAMP_LTZ(x), c::VARCHAR::TIME, TO_TIMESTAMP(k * 1001, 3), TO_CHAR(n, 'DY, DD MMMM YY HH12:MI:SS.FF3 AM %'), TO_DATE(TO_CHAR(d, 'DD/MON/YYYY'), 'DD/MON/YYYY'),
  CONVERT_TIMEZONE('America/Los_Angeles', 'Asia/Kolkata', DATEADD(hour, -7, l::TIMESTAMP_NTZ)), HASH(d), HASH(n), HASH(l), HASH(c) FROM t ORDER BY id

SELECT id, v, TYPEOF(v), TO_JSON(v), v:a, v:a:"é😀"::VARCHAR, v:a:"a b"::NUMBER(9,0), v:b[2]::VARCHAR, v[4], v[0], v['0'], GET(v, id), GET(v, 'a' || LEFT('!', id)), ARRAY_SIZE(v), v::ARRAY,
  IS_NULL_VALUE(v), AS_DOUBLE(v), IFF(id = 2, v[3], NULL) = 0.000001, [v, id, NULL], OBJECT_CONSTRUCT('z', v, 'a', id), OBJECT_CONSTRUCT(x, id, 'k', v) FROM (SELECT id, x, PARSE_JSON(x) v FROM j) ORDER BY id

SELECT id, f.key, f.index, f.path, f.value FROM j, LATERAL FLATTEN(PARSE_JSON(x), OUTER => TRUE) f ORDER BY id, f.index, f.key

SELECT f.value FROM j, LATERAL FLATTEN(PARSE_JSON(x)) f WHERE id = 2 ORDER BY f.value

SELECT id, ARRAY_APPEND(v, NULL), ARRAY_PREPEND(v, id), ARRAY_CAT(v, v), ARRAY_SLICE(v, 1, -1), ARRAY_REVERSE(v), ARRAY_CONTAINS(3, v), ARRAY_POSITION(NULL, v), ARRAY_REMOVE(v, 3),
  ARRAY_COMPACT(v), ARRAY_DISTINCT(v), ARRAYS_OVERLAP(v, [3]), ARRAY_TO_STRING(v, '/'), ARRAY_FLATTEN([v, [1]]), ARRAY_SORT(IFF(id = 7, NULL, v), FALSE), ARRAY_MAX(IFF(id = 7, NULL, v)),
  FILTER(v, e -> IS_DECIMAL(e)), TRANSFORM(v, e -> HASH(e::VARCHAR, id)), REDUCE(v, '', (a, e) -> a || TYPEOF(e)) FROM (SELECT id, PARSE_JSON(x) v FROM j WHERE id IN (2, 4, 5, 7, 10)) ORDER BY id

SELECT id, OBJECT_KEYS(v), OBJECT_INSERT(v, 'ab', id), OBJECT_INSERT(v, 'a', 1, TRUE), OBJECT_DELETE(v, 'a', 'c'), OBJECT_PICK(v, ['b', ''])
FROM (SELECT id, PARSE_JSON(x) v FROM j WHERE id IN (1, 4, 5, 9)) ORDER BY id

SELECT d / i AS failing FROM n

SELECT w / h AS failing FROM n

SELECT f / g AS failing FROM n

SELECT i % (j - 2) AS failing FROM n

SELECT i * i AS failing FROM n

SELECT h * h AS failing FROM n

SELECT h::NUMBER(5,0) AS failing FROM n

SELECT t::INT AS failing FROM c WHERE id = 4

SELECT t::VARCHAR(3) AS failing FROM c WHERE id = 14

SELECT x::DATE AS failing FROM t WHERE id = 2

SELECT PARSE_JSON(x)::OBJECT AS failing FROM j WHERE id = 3

SELECT (SELECT e FROM n b WHERE b.i = a.i) AS failing FROM n a

SELECT (SELECT e FROM n) AS failing FROM n

SELECT OBJECT_AGG(t, id::VARIANT) AS failing FROM s
