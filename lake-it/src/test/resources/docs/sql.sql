CREATE TABLE prices (sku STRING, cents INT);
