CREATE TABLE accounts AS SELECT 1 AS id, 100 AS balance;
CREATE TABLE payments (account INT, amount INT);
