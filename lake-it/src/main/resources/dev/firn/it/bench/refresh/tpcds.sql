-- Queries in the shapes of TPC-DS's, written for this benchmark. They are not the official ones.

-- brand_by_year: item.i_brand
SELECT d_year, i_brand, SUM(ss_ext_sales_price) AS sold
FROM store_sales JOIN date_dim ON d_date_sk = ss_sold_date_sk JOIN item ON i_item_sk = ss_item_sk
WHERE d_moy = 12 AND i_manufact_id BETWEEN 100 AND 140
GROUP BY d_year, i_brand ORDER BY d_year, sold DESC, i_brand LIMIT 100;

-- category_of_month: item.i_category
SELECT i_category, i_class, SUM(ss_net_paid) AS paid
FROM date_dim, store_sales, item
WHERE d_date_sk = ss_sold_date_sk AND i_item_sk = ss_item_sk AND d_year = 2001 AND d_moy = 10 AND i_manager_id <= 20
GROUP BY i_category, i_class ORDER BY paid DESC, i_category, i_class LIMIT 100;

-- promoted_averages: customer_demographics.cd_marital_status
SELECT i_item_id, AVG(ss_quantity) AS units, AVG(ss_list_price) AS listed, AVG(ss_coupon_amt) AS coupons, AVG(ss_sales_price) AS price
FROM store_sales, customer_demographics, date_dim, item, promotion
WHERE ss_cdemo_sk = cd_demo_sk AND ss_sold_date_sk = d_date_sk AND ss_item_sk = i_item_sk AND ss_promo_sk = p_promo_sk
  AND cd_gender = 'F' AND cd_marital_status = 'W' AND d_year = 1999 AND (p_channel_tv = 'N' OR p_channel_radio = 'N')
GROUP BY i_item_id ORDER BY i_item_id LIMIT 100;

-- catalog_by_zip: customer.c_current_addr_sk
SELECT ca_zip, SUM(cs_sales_price) AS sold
FROM catalog_sales JOIN customer ON c_customer_sk = cs_bill_customer_sk JOIN customer_address ON ca_address_sk = c_current_addr_sk
  JOIN date_dim ON d_date_sk = cs_sold_date_sk
WHERE d_year = 2000 AND d_qoy = 3 AND (ca_state IN ('TX', 'OH', 'VA') OR LEFT(ca_zip, 2) IN ('21', '68') OR cs_sales_price > 250)
GROUP BY ca_zip ORDER BY ca_zip LIMIT 100;

-- bought_away_from_home: customer_address.ca_zip
SELECT i_manufact, i_brand, SUM(ss_ext_sales_price) AS sold
FROM store_sales, date_dim, item, customer, customer_address, store
WHERE d_date_sk = ss_sold_date_sk AND i_item_sk = ss_item_sk AND c_customer_sk = ss_customer_sk
  AND ca_address_sk = c_current_addr_sk AND s_store_sk = ss_store_sk
  AND d_year = 2000 AND d_moy = 9 AND i_manager_id < 15 AND LEFT(ca_zip, 3) <> LEFT(s_zip, 3)
GROUP BY i_manufact, i_brand ORDER BY sold DESC, i_manufact, i_brand LIMIT 100;

-- weekday_pivot:
SELECT s_store_id, s_store_name,
       SUM(CASE WHEN d_dow = 0 THEN ss_sales_price END) AS sunday, SUM(CASE WHEN d_dow BETWEEN 1 AND 4 THEN ss_sales_price END) AS midweek,
       SUM(CASE WHEN d_dow = 5 THEN ss_sales_price END) AS friday, SUM(CASE WHEN d_dow = 6 THEN ss_sales_price END) AS saturday
FROM store_sales JOIN date_dim ON d_date_sk = ss_sold_date_sk JOIN store ON s_store_sk = ss_store_sk
WHERE d_year = 2001 GROUP BY s_store_id, s_store_name ORDER BY s_store_id, s_store_name LIMIT 100;

-- either_audience: customer_address.ca_state
SELECT SUM(ss_quantity) AS units, AVG(ss_ext_sales_price) AS sold, SUM(ss_ext_wholesale_cost) AS cost
FROM store_sales, customer_demographics, customer_address, date_dim
WHERE ss_sold_date_sk = d_date_sk AND d_year = 2002
  AND ((cd_demo_sk = ss_cdemo_sk AND cd_marital_status = 'S' AND cd_education_status = 'College' AND ss_sales_price BETWEEN 20 AND 90)
    OR (cd_demo_sk = ss_cdemo_sk AND cd_marital_status = 'D' AND cd_education_status = 'Secondary' AND ss_sales_price > 90))
  AND ((ss_addr_sk = ca_address_sk AND ca_state IN ('GA', 'KY', 'IL') AND ss_net_profit > 0)
    OR (ss_addr_sk = ca_address_sk AND ca_state IN ('TX', 'MO', 'KS') AND ss_net_profit BETWEEN -500 AND 500));

-- shipping_delays:
SELECT w_warehouse_name, sm_type,
       COUNT_IF(ws_ship_date_sk - ws_sold_date_sk <= 20) AS quick, COUNT_IF(ws_ship_date_sk - ws_sold_date_sk BETWEEN 21 AND 60) AS slow,
       COUNT_IF(ws_ship_date_sk - ws_sold_date_sk > 60) AS late
FROM web_sales, warehouse, ship_mode, date_dim
WHERE ws_warehouse_sk = w_warehouse_sk AND ws_ship_mode_sk = sm_ship_mode_sk AND ws_ship_date_sk = d_date_sk AND d_year = 2000
GROUP BY w_warehouse_name, sm_type ORDER BY w_warehouse_name, sm_type LIMIT 100;

-- share_of_class: item.i_current_price
SELECT i_item_id, i_category, i_class, i_current_price, SUM(ss_ext_sales_price) AS sold,
       100 * SUM(ss_ext_sales_price) / NULLIF(SUM(SUM(ss_ext_sales_price)) OVER (PARTITION BY i_class), 0) AS share
FROM store_sales, item, date_dim
WHERE ss_item_sk = i_item_sk AND ss_sold_date_sk = d_date_sk AND i_category IN ('Music', 'Shoes', 'Women')
  AND d_date BETWEEN DATE '2000-08-10' AND DATE '2000-09-09'
GROUP BY i_item_id, i_category, i_class, i_current_price ORDER BY i_category, i_class, i_item_id, share;

-- unusual_quarters: item.i_manufact_id
SELECT * FROM (
  SELECT i_manufact_id, d_qoy, SUM(ss_sales_price) AS sold, AVG(SUM(ss_sales_price)) OVER (PARTITION BY i_manufact_id) AS usual
  FROM store_sales JOIN item ON i_item_sk = ss_item_sk JOIN date_dim ON d_date_sk = ss_sold_date_sk
  WHERE d_year = 2000 AND i_category IN ('Books', 'Home', 'Sports') GROUP BY i_manufact_id, d_qoy)
WHERE CASE WHEN usual > 0 THEN ABS(sold - usual) / usual END > 0.2
ORDER BY usual, sold, i_manufact_id LIMIT 100;

-- neighbouring_months: item.i_brand
WITH monthly AS (
  SELECT i_category, i_brand, s_store_name, d_year, d_moy, SUM(ss_sales_price) AS sold,
         AVG(SUM(ss_sales_price)) OVER (PARTITION BY i_category, i_brand, s_store_name, d_year) AS usual,
         RANK() OVER (PARTITION BY i_category, i_brand, s_store_name ORDER BY d_year, d_moy) AS place
  FROM store_sales, item, date_dim, store
  WHERE ss_item_sk = i_item_sk AND ss_sold_date_sk = d_date_sk AND ss_store_sk = s_store_sk
    AND d_date BETWEEN DATE '1999-12-01' AND DATE '2001-01-31'
  GROUP BY i_category, i_brand, s_store_name, d_year, d_moy)
SELECT m.i_category, m.i_brand, m.s_store_name, m.d_moy, m.sold - m.usual AS excess, earlier.sold AS sold_before, later.sold AS sold_after
FROM monthly m
  JOIN monthly earlier ON earlier.i_category = m.i_category AND earlier.i_brand = m.i_brand
    AND earlier.s_store_name = m.s_store_name AND earlier.place = m.place - 1
  JOIN monthly later ON later.i_category = m.i_category AND later.i_brand = m.i_brand
    AND later.s_store_name = m.s_store_name AND later.place = m.place + 1
WHERE m.d_year = 2000 ORDER BY excess LIMIT 100;

-- web_overtakes_store:
WITH web AS (
  SELECT ws_item_sk AS item_sk, d_date, SUM(SUM(ws_sales_price)) OVER (PARTITION BY ws_item_sk ORDER BY d_date ROWS UNBOUNDED PRECEDING) AS so_far
  FROM web_sales JOIN date_dim ON d_date_sk = ws_sold_date_sk WHERE d_year = 2001 GROUP BY ws_item_sk, d_date),
shop AS (
  SELECT ss_item_sk AS item_sk, d_date, SUM(SUM(ss_sales_price)) OVER (PARTITION BY ss_item_sk ORDER BY d_date ROWS UNBOUNDED PRECEDING) AS so_far
  FROM store_sales JOIN date_dim ON d_date_sk = ss_sold_date_sk WHERE d_year = 2001 GROUP BY ss_item_sk, d_date)
SELECT item_sk, d_date,
       MAX(web.so_far) OVER (PARTITION BY item_sk ORDER BY d_date ROWS UNBOUNDED PRECEDING) AS on_web,
       MAX(shop.so_far) OVER (PARTITION BY item_sk ORDER BY d_date ROWS UNBOUNDED PRECEDING) AS in_stores
FROM web FULL JOIN shop USING (item_sk, d_date)
QUALIFY on_web > in_stores ORDER BY item_sk, d_date LIMIT 100;

-- state_rollup: customer_demographics.cd_education_status
SELECT i_item_id, s_state, GROUPING(s_state) AS all_states, AVG(ss_quantity) AS units, AVG(ss_sales_price) AS price
FROM store_sales, customer_demographics, date_dim, store, item
WHERE ss_cdemo_sk = cd_demo_sk AND ss_sold_date_sk = d_date_sk AND ss_store_sk = s_store_sk AND ss_item_sk = i_item_sk
  AND cd_gender = 'M' AND cd_education_status = 'Primary' AND d_year = 1998
GROUP BY ROLLUP (i_item_id, s_state) ORDER BY i_item_id, s_state LIMIT 100;

-- margin_ranks: item.i_class
SELECT i_category, i_class, GROUPING(i_category) + GROUPING(i_class) AS depth, SUM(ss_net_profit) / SUM(ss_ext_sales_price) AS margin,
       RANK() OVER (PARTITION BY GROUPING(i_category) + GROUPING(i_class), CASE WHEN GROUPING(i_class) = 0 THEN i_category END
                    ORDER BY SUM(ss_net_profit) / SUM(ss_ext_sales_price)) AS place
FROM store_sales JOIN date_dim ON d_date_sk = ss_sold_date_sk JOIN item ON i_item_sk = ss_item_sk
WHERE d_year = 2002 AND ss_ext_sales_price > 0
GROUP BY ROLLUP (i_category, i_class) ORDER BY depth DESC, i_category, place LIMIT 100;

-- best_of_deep_rollup: item.i_brand
SELECT * FROM (
  SELECT *, RANK() OVER (PARTITION BY i_category ORDER BY sold DESC) AS place
  FROM (SELECT i_category, i_class, i_brand, i_product_name, d_qoy, s_store_id, SUM(COALESCE(ss_sales_price * ss_quantity, 0)) AS sold
        FROM store_sales, date_dim, store, item
        WHERE ss_sold_date_sk = d_date_sk AND ss_store_sk = s_store_sk AND ss_item_sk = i_item_sk AND d_year = 1999
        GROUP BY ROLLUP (i_category, i_class, i_brand, i_product_name, d_qoy, s_store_id)))
WHERE place <= 50 ORDER BY i_category, place, i_class, i_brand, i_product_name, d_qoy, s_store_id LIMIT 100;

-- heavy_returners: customer.c_last_name
WITH returned AS (
  SELECT sr_customer_sk AS customer_sk, sr_store_sk AS store_sk, SUM(sr_return_amt) AS amount
  FROM store_returns JOIN date_dim ON d_date_sk = sr_returned_date_sk WHERE d_year = 2001 GROUP BY sr_customer_sk, sr_store_sk)
SELECT c_customer_id, c_last_name, s_store_id, amount
FROM returned r JOIN customer ON c_customer_sk = r.customer_sk JOIN store ON s_store_sk = r.store_sk
WHERE amount > (SELECT 1.5 * AVG(amount) FROM returned peers WHERE peers.store_sk = r.store_sk)
ORDER BY c_customer_id, s_store_id LIMIT 100;

-- growing_faster_on_web: customer.c_last_name
WITH yearly AS (
  SELECT c_customer_id, c_last_name, d_year, 'store' AS channel, SUM(ss_net_paid) AS paid
  FROM customer JOIN store_sales ON ss_customer_sk = c_customer_sk JOIN date_dim ON d_date_sk = ss_sold_date_sk
  WHERE d_year IN (1999, 2000) GROUP BY c_customer_id, c_last_name, d_year
  UNION ALL
  SELECT c_customer_id, c_last_name, d_year, 'web', SUM(ws_net_paid)
  FROM customer JOIN web_sales ON ws_bill_customer_sk = c_customer_sk JOIN date_dim ON d_date_sk = ws_sold_date_sk
  WHERE d_year IN (1999, 2000) GROUP BY c_customer_id, c_last_name, d_year)
SELECT s2.c_customer_id, s2.c_last_name
FROM yearly s1, yearly s2, yearly w1, yearly w2
WHERE s2.c_customer_id = s1.c_customer_id AND w1.c_customer_id = s1.c_customer_id AND w2.c_customer_id = s1.c_customer_id
  AND s1.channel = 'store' AND s1.d_year = 1999 AND s2.channel = 'store' AND s2.d_year = 2000
  AND w1.channel = 'web' AND w1.d_year = 1999 AND w2.channel = 'web' AND w2.d_year = 2000
  AND w2.paid / NULLIF(w1.paid, 0) > s2.paid / NULLIF(s1.paid, 0)
ORDER BY c_customer_id LIMIT 100;

-- week_against_last_year:
WITH weekly AS (
  SELECT d_week_seq, SUM(IFF(d_weekend = 'Y', price, NULL)) AS weekend, SUM(IFF(d_weekend = 'N', price, NULL)) AS workdays
  FROM (SELECT ws_sold_date_sk AS date_sk, ws_ext_sales_price AS price FROM web_sales
        UNION ALL SELECT cs_sold_date_sk, cs_ext_sales_price FROM catalog_sales) sales
    JOIN date_dim ON d_date_sk = date_sk
  GROUP BY d_week_seq)
SELECT this.d_week_seq, ROUND(this.weekend / NULLIF(prior.weekend, 0), 2) AS weekend, ROUND(this.workdays / NULLIF(prior.workdays, 0), 2) AS workdays
FROM weekly this JOIN weekly prior ON prior.d_week_seq = this.d_week_seq - 52
WHERE this.d_week_seq IN (SELECT d_week_seq FROM date_dim WHERE d_year = 2001) ORDER BY this.d_week_seq;

-- slow_sellers: item.i_current_price
WITH sold AS (
  SELECT ss_store_sk, ss_item_sk, SUM(ss_sales_price) AS revenue
  FROM store_sales JOIN date_dim ON d_date_sk = ss_sold_date_sk WHERE d_year = 1998 GROUP BY ss_store_sk, ss_item_sk)
SELECT s_store_name, i_item_id, i_current_price, revenue
FROM sold JOIN (SELECT ss_store_sk, AVG(revenue) AS usual FROM sold GROUP BY ss_store_sk) stores USING (ss_store_sk)
  JOIN store ON s_store_sk = ss_store_sk JOIN item ON i_item_sk = ss_item_sk
WHERE revenue <= 0.15 * usual ORDER BY s_store_name, i_item_id, revenue LIMIT 100;

-- makers_in_all_channels: item.i_manufact_id
WITH makers AS (SELECT i_manufact_id FROM item WHERE i_category = 'Jewelry'),
channels AS (
  SELECT i_manufact_id, SUM(ss_ext_sales_price) AS sold FROM store_sales, date_dim, customer_address, item
  WHERE ss_sold_date_sk = d_date_sk AND ss_addr_sk = ca_address_sk AND ss_item_sk = i_item_sk
    AND d_year = 2000 AND d_moy = 8 AND ca_gmt_offset = -6 AND i_manufact_id IN (SELECT * FROM makers) GROUP BY i_manufact_id
  UNION ALL
  SELECT i_manufact_id, SUM(cs_ext_sales_price) FROM catalog_sales, date_dim, customer_address, item
  WHERE cs_sold_date_sk = d_date_sk AND cs_bill_addr_sk = ca_address_sk AND cs_item_sk = i_item_sk
    AND d_year = 2000 AND d_moy = 8 AND ca_gmt_offset = -6 AND i_manufact_id IN (SELECT * FROM makers) GROUP BY i_manufact_id
  UNION ALL
  SELECT i_manufact_id, SUM(ws_ext_sales_price) FROM web_sales, date_dim, customer_address, item
  WHERE ws_sold_date_sk = d_date_sk AND ws_bill_addr_sk = ca_address_sk AND ws_item_sk = i_item_sk
    AND d_year = 2000 AND d_moy = 8 AND ca_gmt_offset = -6 AND i_manufact_id IN (SELECT * FROM makers) GROUP BY i_manufact_id)
SELECT i_manufact_id, SUM(sold) AS sold FROM channels GROUP BY i_manufact_id ORDER BY sold, i_manufact_id LIMIT 100;

-- missing_keys: item.i_category
SELECT channel, d_year, d_qoy, i_category, COUNT(*) AS sales, SUM(price) AS sold
FROM (SELECT 'store' AS channel, ss_sold_date_sk AS date_sk, ss_item_sk AS item_sk, ss_ext_sales_price AS price FROM store_sales WHERE ss_promo_sk IS NULL
      UNION ALL SELECT 'catalog', cs_sold_date_sk, cs_item_sk, cs_ext_sales_price FROM catalog_sales WHERE cs_warehouse_sk IS NULL
      UNION ALL SELECT 'web', ws_sold_date_sk, ws_item_sk, ws_ext_sales_price FROM web_sales WHERE ws_web_page_sk IS NULL) sales
  JOIN date_dim ON d_date_sk = date_sk JOIN item ON i_item_sk = item_sk
GROUP BY channel, d_year, d_qoy, i_category ORDER BY channel, d_year, d_qoy, i_category LIMIT 100;

-- channel_profit: item.i_current_price
WITH days AS (SELECT d_date_sk FROM date_dim WHERE d_date BETWEEN DATE '2001-09-01' AND DATE '2001-09-30'),
dear AS (SELECT i_item_sk FROM item WHERE i_current_price > 5),
outlets AS (
  SELECT 'store' AS channel, ss_store_sk AS outlet, SUM(ss_ext_sales_price) AS sold, SUM(ss_net_profit - COALESCE(sr_net_loss, 0)) AS profit
  FROM store_sales LEFT JOIN store_returns ON sr_ticket_number = ss_ticket_number AND sr_item_sk = ss_item_sk
    JOIN days ON d_date_sk = ss_sold_date_sk JOIN dear ON i_item_sk = ss_item_sk GROUP BY ss_store_sk
  UNION ALL
  SELECT 'catalog', cs_call_center_sk, SUM(cs_ext_sales_price), SUM(cs_net_profit - COALESCE(cr_net_loss, 0))
  FROM catalog_sales LEFT JOIN catalog_returns ON cr_order_number = cs_order_number AND cr_item_sk = cs_item_sk
    JOIN days ON d_date_sk = cs_sold_date_sk JOIN dear ON i_item_sk = cs_item_sk GROUP BY cs_call_center_sk
  UNION ALL
  SELECT 'web', ws_web_site_sk, SUM(ws_ext_sales_price), SUM(ws_net_profit - COALESCE(wr_net_loss, 0))
  FROM web_sales LEFT JOIN web_returns ON wr_order_number = ws_order_number AND wr_item_sk = ws_item_sk
    JOIN days ON d_date_sk = ws_sold_date_sk JOIN dear ON i_item_sk = ws_item_sk GROUP BY ws_web_site_sk)
SELECT channel, outlet, SUM(sold) AS sold, SUM(profit) AS profit FROM outlets
GROUP BY ROLLUP (channel, outlet) ORDER BY channel, outlet, sold LIMIT 100;

-- in_every_channel: customer.c_last_name
SELECT COUNT(*) AS names FROM (
  SELECT c_last_name, d_date FROM store_sales, date_dim, customer
  WHERE ss_sold_date_sk = d_date_sk AND ss_customer_sk = c_customer_sk AND d_year = 2000
  INTERSECT
  SELECT c_last_name, d_date FROM catalog_sales, date_dim, customer
  WHERE cs_sold_date_sk = d_date_sk AND cs_bill_customer_sk = c_customer_sk AND d_year = 2000
  INTERSECT
  SELECT c_last_name, d_date FROM web_sales, date_dim, customer
  WHERE ws_sold_date_sk = d_date_sk AND ws_bill_customer_sk = c_customer_sk AND d_year = 2000);

-- only_in_stores: customer.c_first_name
SELECT COUNT(*) AS names FROM (
  SELECT DISTINCT c_last_name, c_first_name, d_moy FROM store_sales, date_dim, customer
  WHERE ss_sold_date_sk = d_date_sk AND ss_customer_sk = c_customer_sk AND d_year = 2002
  EXCEPT
  SELECT DISTINCT c_last_name, c_first_name, d_moy FROM catalog_sales, date_dim, customer
  WHERE cs_sold_date_sk = d_date_sk AND cs_bill_customer_sk = c_customer_sk AND d_year = 2002);

-- channel_overlap:
WITH shop AS (SELECT ss_customer_sk AS customer_sk, ss_item_sk AS item_sk FROM store_sales JOIN date_dim ON d_date_sk = ss_sold_date_sk
              WHERE d_year = 1999 GROUP BY ss_customer_sk, ss_item_sk),
post AS (SELECT cs_bill_customer_sk AS customer_sk, cs_item_sk AS item_sk FROM catalog_sales JOIN date_dim ON d_date_sk = cs_sold_date_sk
         WHERE d_year = 1999 GROUP BY cs_bill_customer_sk, cs_item_sk)
SELECT COUNT_IF(post.item_sk IS NULL) AS store_alone, COUNT_IF(shop.item_sk IS NULL) AS catalog_alone,
       COUNT_IF(shop.item_sk IS NOT NULL AND post.item_sk IS NOT NULL) AS in_both
FROM shop FULL JOIN post ON post.customer_sk = shop.customer_sk AND post.item_sk = shop.item_sk;

-- dear_for_its_category: item.i_current_price
SELECT ca_state, COUNT(*) AS sales
FROM store_sales, customer, customer_address, date_dim, item i
WHERE ss_customer_sk = c_customer_sk AND c_current_addr_sk = ca_address_sk AND ss_sold_date_sk = d_date_sk AND ss_item_sk = i.i_item_sk
  AND d_month_seq = (SELECT DISTINCT d_month_seq FROM date_dim WHERE d_year = 2000 AND d_moy = 11)
  AND i.i_current_price > 1.3 * (SELECT AVG(j.i_current_price) FROM item j WHERE j.i_category = i.i_category)
GROUP BY ca_state HAVING COUNT(*) >= 5 ORDER BY sales, ca_state LIMIT 100;

-- excess_discounts: item.i_manufact_id
SELECT SUM(cs_ext_discount_amt) AS discounts
FROM catalog_sales, item, date_dim
WHERE cs_item_sk = i_item_sk AND cs_sold_date_sk = d_date_sk AND i_manufact_id BETWEEN 300 AND 320 AND d_year = 2001 AND d_qoy = 3
  AND cs_ext_discount_amt > (SELECT 1.25 * AVG(cs_ext_discount_amt) FROM catalog_sales JOIN date_dim ON d_date_sk = cs_sold_date_sk
                             WHERE cs_item_sk = i_item_sk AND d_year = 2001 AND d_qoy = 3);

-- shoppers_of_two_channels: customer.c_current_cdemo_sk
SELECT cd_gender, cd_marital_status, cd_education_status, COUNT(*) AS customers, MAX(cd_dep_count) AS most_dependants
FROM customer JOIN customer_address ON ca_address_sk = c_current_addr_sk JOIN customer_demographics ON cd_demo_sk = c_current_cdemo_sk
WHERE ca_state IN ('TX', 'GA', 'NC', 'IA')
  AND EXISTS (SELECT 1 FROM store_sales, date_dim WHERE ss_customer_sk = c_customer_sk AND ss_sold_date_sk = d_date_sk AND d_year = 2001 AND d_qoy > 2)
  AND (EXISTS (SELECT 1 FROM web_sales, date_dim WHERE ws_bill_customer_sk = c_customer_sk AND ws_sold_date_sk = d_date_sk AND d_year = 2001 AND d_qoy > 2)
    OR EXISTS (SELECT 1 FROM catalog_sales, date_dim WHERE cs_ship_customer_sk = c_customer_sk AND cs_sold_date_sk = d_date_sk AND d_year = 2001 AND d_qoy > 2))
GROUP BY cd_gender, cd_marital_status, cd_education_status ORDER BY cd_gender, cd_marital_status, cd_education_status LIMIT 100;

-- split_orders_kept: customer_address.ca_state
SELECT COUNT(DISTINCT cs_order_number) AS placed, SUM(cs_ext_ship_cost) AS shipping, SUM(cs_net_profit) AS profit
FROM catalog_sales sale JOIN date_dim ON d_date_sk = cs_ship_date_sk JOIN customer_address ON ca_address_sk = cs_ship_addr_sk
WHERE d_date BETWEEN DATE '2000-09-01' AND DATE '2000-10-31' AND ca_state IN ('TX', 'KY')
  AND EXISTS (SELECT 1 FROM catalog_sales other WHERE other.cs_order_number = sale.cs_order_number AND other.cs_warehouse_sk <> sale.cs_warehouse_sk)
  AND NOT EXISTS (SELECT 1 FROM catalog_returns WHERE cr_order_number = sale.cs_order_number);

-- returned_and_bought_again: item.i_item_desc
SELECT i_item_id, i_item_desc, s_store_id, SUM(ss_net_profit) AS profit, SUM(sr_net_loss) AS loss, STDDEV_SAMP(cs_quantity) AS spread
FROM store_sales
  JOIN store_returns ON sr_ticket_number = ss_ticket_number AND sr_item_sk = ss_item_sk AND sr_customer_sk = ss_customer_sk
  JOIN catalog_sales ON cs_bill_customer_sk = sr_customer_sk AND cs_item_sk = sr_item_sk
  JOIN date_dim sold ON sold.d_date_sk = ss_sold_date_sk JOIN date_dim again ON again.d_date_sk = cs_sold_date_sk
  JOIN store ON s_store_sk = ss_store_sk JOIN item ON i_item_sk = ss_item_sk
WHERE sold.d_year = 2000 AND sold.d_qoy = 3 AND again.d_year BETWEEN 2000 AND 2002
GROUP BY i_item_id, i_item_desc, s_store_id ORDER BY i_item_id, i_item_desc, s_store_id LIMIT 100;

-- days_to_return:
SELECT s_store_name, s_city, COUNT_IF(sr_returned_date_sk - ss_sold_date_sk <= 45) AS soon, COUNT_IF(sr_returned_date_sk - ss_sold_date_sk > 45) AS later
FROM store_sales JOIN store_returns ON sr_ticket_number = ss_ticket_number AND sr_item_sk = ss_item_sk
  JOIN date_dim ON d_date_sk = sr_returned_date_sk JOIN store ON s_store_sk = ss_store_sk
WHERE d_year = 2002 AND d_moy = 1 GROUP BY s_store_name, s_city ORDER BY s_store_name, s_city LIMIT 100;

-- most_returned:
SELECT item_sk, rate, RANK() OVER (ORDER BY rate DESC) AS by_rate, RANK() OVER (ORDER BY refunded DESC) AS by_amount
FROM (SELECT ws_item_sk AS item_sk, SUM(COALESCE(wr_return_quantity, 0)) / SUM(ws_quantity) AS rate, SUM(COALESCE(wr_return_amt, 0)) AS refunded
      FROM web_sales LEFT JOIN web_returns ON wr_order_number = ws_order_number AND wr_item_sk = ws_item_sk
        JOIN date_dim ON d_date_sk = ws_sold_date_sk
      WHERE d_year = 1999 AND d_qoy = 4 AND ws_quantity > 0 GROUP BY ws_item_sk)
QUALIFY by_rate <= 10 OR by_amount <= 10 ORDER BY by_rate, by_amount, item_sk LIMIT 100;

-- large_baskets: customer.c_last_name
SELECT c_last_name, c_first_name, ss_ticket_number, items
FROM (SELECT ss_ticket_number, ss_customer_sk, COUNT(*) AS items
      FROM store_sales, date_dim, household_demographics
      WHERE ss_sold_date_sk = d_date_sk AND ss_hdemo_sk = hd_demo_sk AND d_dom <= 5 AND d_year BETWEEN 2000 AND 2002
        AND hd_vehicle_count > 1 AND hd_buy_potential IN ('1001-5000', '5001-10000')
      GROUP BY ss_ticket_number, ss_customer_sk) baskets
  JOIN customer ON c_customer_sk = ss_customer_sk
WHERE items >= 14 ORDER BY c_last_name, c_first_name, ss_ticket_number;

-- busy_hours: household_demographics.hd_dep_count
SELECT morning, noon, evening FROM
  (SELECT COUNT(*) AS morning FROM store_sales, time_dim, household_demographics
   WHERE ss_sold_time_sk = t_time_sk AND ss_hdemo_sk = hd_demo_sk AND t_hour = 9 AND hd_dep_count IN (1, 3)),
  (SELECT COUNT(*) AS noon FROM store_sales, time_dim, household_demographics
   WHERE ss_sold_time_sk = t_time_sk AND ss_hdemo_sk = hd_demo_sk AND t_hour = 12 AND hd_dep_count IN (1, 3)),
  (SELECT COUNT(*) AS evening FROM store_sales, time_dim, household_demographics
   WHERE ss_sold_time_sk = t_time_sk AND ss_hdemo_sk = hd_demo_sk AND t_hour = 19 AND hd_dep_count IN (1, 3));

-- price_bands:
SELECT * FROM
  (SELECT AVG(ss_list_price) AS few_price, COUNT(DISTINCT ss_list_price) AS few_prices FROM store_sales
   WHERE ss_quantity <= 8 AND (ss_list_price BETWEEN 30 AND 45 OR ss_coupon_amt > 300)),
  (SELECT AVG(ss_list_price) AS many_price, COUNT(DISTINCT ss_list_price) AS many_prices FROM store_sales
   WHERE ss_quantity BETWEEN 20 AND 28 AND (ss_list_price BETWEEN 110 AND 125 OR ss_coupon_amt > 1000));

-- best_customers: customer.c_last_name
WITH spent AS (SELECT ss_customer_sk, SUM(ss_quantity * ss_sales_price) AS amount FROM store_sales WHERE ss_customer_sk IS NOT NULL GROUP BY ss_customer_sk)
SELECT c_last_name, SUM(cs_quantity * cs_list_price) AS sold
FROM catalog_sales JOIN date_dim ON d_date_sk = cs_sold_date_sk JOIN customer ON c_customer_sk = cs_bill_customer_sk
WHERE d_year = 2000 AND d_qoy = 4
  AND cs_bill_customer_sk IN (SELECT ss_customer_sk FROM spent WHERE amount > 0.5 * (SELECT MAX(amount) FROM spent))
GROUP BY c_last_name ORDER BY sold DESC, c_last_name LIMIT 100;
