CREATE TABLE takings AS SELECT 2026 AS yr, 5 AS amount;
CREATE TABLE archive AS SELECT yr - 2 AS yr, SUM(amount) AS total FROM takings GROUP BY 1;
