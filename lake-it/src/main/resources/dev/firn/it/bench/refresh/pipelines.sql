-- Everyday pipelines over TPC-H's tables.

-- scd2:
-- The periods in which each customer's orders kept one priority.
SELECT o_custkey, o_orderpriority, o_orderdate AS valid_from,
       LEAD(o_orderdate) OVER (PARTITION BY o_custkey ORDER BY o_orderdate, o_orderkey) AS valid_to
FROM (SELECT o_custkey, o_orderkey, o_orderdate, o_orderpriority FROM orders
      QUALIFY o_orderpriority IS DISTINCT FROM
              LAG(o_orderpriority) OVER (PARTITION BY o_custkey ORDER BY o_orderdate, o_orderkey));

-- sessions:
-- A gap of over 30 days starts a new session.
WITH marked AS (
  SELECT o_custkey, o_orderkey, o_orderdate, o_totalprice,
         IFF(DATEDIFF(day, LAG(o_orderdate) OVER (PARTITION BY o_custkey ORDER BY o_orderdate, o_orderkey), o_orderdate) <= 30, 0, 1) AS starts
  FROM orders WHERE o_orderdate >= DATE '1997-01-01'),
numbered AS (
  SELECT *, SUM(starts) OVER (PARTITION BY o_custkey ORDER BY o_orderdate, o_orderkey ROWS UNBOUNDED PRECEDING) AS visit
  FROM marked)
SELECT o_custkey, visit, MIN(o_orderdate) AS began, MAX(o_orderdate) AS ended, COUNT(*) AS placed, SUM(o_totalprice) AS spent
FROM numbered GROUP BY o_custkey, visit;

-- deduplicated:
SELECT o_orderkey, o_custkey, o_orderdate, o_clerk, o_totalprice FROM orders
QUALIFY ROW_NUMBER() OVER (PARTITION BY o_custkey, o_orderdate, o_clerk ORDER BY o_orderkey) = 1;

-- latest_per_key:
SELECT o_custkey, o_orderkey, o_orderdate, o_orderstatus, o_totalprice FROM orders
QUALIFY ROW_NUMBER() OVER (PARTITION BY o_custkey ORDER BY o_orderdate DESC, o_orderkey DESC) = 1;

-- distinct_pairs:
SELECT DISTINCT l_suppkey, l_shipmode, YEAR(l_shipdate) AS yr FROM lineitem;

-- star_totals: customer.c_mktsegment
SELECT n_name, c_mktsegment, p_mfgr, YEAR(o_orderdate) AS yr, SUM(l_extendedprice * (1 - l_discount)) AS revenue, COUNT(*) AS items
FROM lineitem JOIN orders ON o_orderkey = l_orderkey JOIN customer ON c_custkey = o_custkey
  JOIN nation ON n_nationkey = c_nationkey JOIN part ON p_partkey = l_partkey
GROUP BY ALL;

-- star_rows: part.p_brand
SELECT l_orderkey, l_linenumber, o_orderdate, c_name, p_brand, l_quantity, l_extendedprice
FROM lineitem JOIN orders ON o_orderkey = l_orderkey
  LEFT JOIN customer ON c_custkey = o_custkey LEFT JOIN part ON p_partkey = l_partkey
WHERE o_orderdate >= DATE '1998-01-01';

-- customer_360: customer.c_mktsegment
WITH placed AS (
  SELECT o_custkey, COUNT(*) AS order_count, SUM(o_totalprice) AS spent, MAX(o_orderdate) AS last_order FROM orders GROUP BY o_custkey),
returned AS (
  SELECT o_custkey, COUNT(*) AS return_count, SUM(l_extendedprice) AS refunded
  FROM lineitem JOIN orders ON o_orderkey = l_orderkey WHERE l_returnflag = 'R' GROUP BY o_custkey)
SELECT c_custkey, c_name, c_mktsegment, COALESCE(order_count, 0) AS order_count, spent, last_order, return_count, refunded
FROM customer LEFT JOIN placed ON placed.o_custkey = c_custkey LEFT JOIN returned ON returned.o_custkey = c_custkey;

-- count_distinct:
SELECT l_shipmode, COUNT(DISTINCT l_partkey) AS parts, COUNT(*) AS items FROM lineitem GROUP BY l_shipmode;

-- monthly_active: customer.c_mktsegment
SELECT DATE_TRUNC(month, o_orderdate) AS mon, c_mktsegment, COUNT(DISTINCT o_custkey) AS customers, SUM(o_totalprice) AS spent
FROM orders JOIN customer ON c_custkey = o_custkey GROUP BY ALL;

-- having:
SELECT l_partkey, SUM(l_quantity) AS units, COUNT(*) AS items FROM lineitem
GROUP BY l_partkey HAVING AVG(l_quantity) > 28;

-- min_max:
SELECT l_shipmode, l_returnflag, MIN(l_extendedprice) AS cheapest, MAX(l_extendedprice) AS dearest, MAX(l_shipdate) AS last_shipped
FROM lineitem GROUP BY ALL;

-- float_averages:
SELECT l_suppkey, AVG(l_extendedprice::FLOAT / l_quantity) AS unit_price, STDDEV(l_quantity) AS spread, SUM(l_discount::FLOAT) AS discounts
FROM lineitem GROUP BY l_suppkey;

-- median:
SELECT o_clerk, MEDIAN(o_totalprice) AS typical, COUNT(*) AS placed FROM orders GROUP BY o_clerk;

-- running_total:
SELECT o_custkey, o_orderkey, o_orderdate,
       SUM(o_totalprice) OVER (PARTITION BY o_custkey ORDER BY o_orderdate, o_orderkey ROWS UNBOUNDED PRECEDING) AS spent_so_far
FROM orders WHERE o_orderdate >= DATE '1997-01-01';

-- moving_average:
SELECT l_shipdate, SUM(l_extendedprice) AS revenue,
       SUM(SUM(l_extendedprice)) OVER (ORDER BY l_shipdate) AS to_date,
       AVG(SUM(l_extendedprice)) OVER (ORDER BY l_shipdate ROWS 6 PRECEDING) AS weekly
FROM lineitem GROUP BY l_shipdate;

-- top_rows:
SELECT o_orderkey, o_custkey, o_orderdate, o_totalprice FROM orders ORDER BY o_totalprice DESC, o_orderkey LIMIT 100;

-- top_groups: part.p_name
SELECT p_partkey, p_name, SUM(l_extendedprice) AS revenue FROM lineitem JOIN part ON p_partkey = l_partkey
GROUP BY p_partkey, p_name ORDER BY revenue DESC, p_partkey LIMIT 50;

-- top_per_group: customer.c_nationkey
SELECT c_nationkey, c_custkey, SUM(o_totalprice) AS spent FROM orders JOIN customer ON c_custkey = o_custkey
GROUP BY c_nationkey, c_custkey
QUALIFY RANK() OVER (PARTITION BY c_nationkey ORDER BY SUM(o_totalprice) DESC) <= 10;

-- asof_join: rates.x_rate
SELECT o_orderkey, o_orderdate, x_rate, o_totalprice * x_rate AS local_price
FROM (SELECT o_orderkey, o_orderdate, o_totalprice, c_nationkey FROM orders JOIN customer ON c_custkey = o_custkey
      WHERE o_orderdate >= DATE '1997-01-01') placed
  ASOF JOIN rates MATCH_CONDITION (o_orderdate >= x_date) ON c_nationkey = x_nationkey;

-- flatten_rows:
SELECT sh_orderkey, sh_document:mode::STRING AS mode, item.index AS line, item.value:part::INT AS part_key, item.value:units::NUMBER(12, 2) AS units
FROM shipments, LATERAL FLATTEN(sh_document:items) item;

-- flatten_totals: part.p_brand
SELECT p_brand, sh_document:mode::STRING AS mode, SUM(item.value:units::NUMBER(12, 2)) AS units
FROM shipments, LATERAL FLATTEN(sh_document:items) item, part WHERE p_partkey = item.value:part::INT
GROUP BY ALL;

-- rollup: customer.c_nationkey
SELECT r_name, n_name, o_orderpriority, COUNT(*) AS placed, SUM(o_totalprice) AS spent
FROM orders JOIN customer ON c_custkey = o_custkey JOIN nation ON n_nationkey = c_nationkey JOIN region ON r_regionkey = n_regionkey
GROUP BY ROLLUP (r_name, n_name, o_orderpriority);

-- union: customer.c_acctbal
-- Customers to call, for any of three reasons.
SELECT o_custkey AS custkey FROM orders WHERE o_orderpriority = '1-URGENT' AND o_orderstatus = 'P'
UNION SELECT o_custkey FROM orders JOIN lineitem ON l_orderkey = o_orderkey WHERE l_returnflag = 'R' AND l_extendedprice > 95000
UNION SELECT c_custkey FROM customer WHERE c_acctbal < 0;

-- anti_join: customer.c_acctbal
SELECT c_custkey, c_name, c_acctbal FROM customer
WHERE NOT EXISTS (SELECT 1 FROM orders WHERE o_custkey = c_custkey AND o_orderdate >= DATE '1998-01-01');

-- reconciliation:
-- Orders whose total is not that of their lines.
SELECT o_orderkey, o_totalprice, billed
FROM orders LEFT JOIN (SELECT l_orderkey, SUM(l_extendedprice * (1 - l_discount) * (1 + l_tax)) AS billed FROM lineitem GROUP BY l_orderkey) lines
  ON l_orderkey = o_orderkey
WHERE o_orderdate >= DATE '1998-01-01' AND (billed IS NULL OR ABS(o_totalprice - billed) > 1);

-- chain_of_totals: customer.c_nationkey
SELECT o_custkey, YEAR(o_orderdate) AS yr, SUM(l_extendedprice * (1 - l_discount)) AS revenue
FROM orders JOIN lineitem ON l_orderkey = o_orderkey GROUP BY ALL;
SELECT n_name, yr, SUM(revenue) AS revenue, COUNT(*) AS customers
FROM step1 JOIN customer ON c_custkey = o_custkey JOIN nation ON n_nationkey = c_nationkey GROUP BY ALL;
SELECT n_name, yr, revenue, revenue - LAG(revenue) OVER (PARTITION BY n_name ORDER BY yr) AS growth FROM step2;

-- chain_of_layers: part.p_type
SELECT l_orderkey, l_partkey, l_shipdate, LOWER(l_shipmode) AS mode, l_extendedprice * (1 - l_discount) AS net
FROM lineitem WHERE l_shipdate >= DATE '1998-01-01' AND l_quantity > 0;
SELECT step1.*, SPLIT_PART(p_type, ' ', 3) AS metal FROM step1 JOIN part ON p_partkey = l_partkey;
SELECT l_shipdate, mode, metal, SUM(net) AS net, COUNT(*) AS items FROM step2 GROUP BY ALL;
