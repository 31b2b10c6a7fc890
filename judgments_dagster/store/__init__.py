"""PostgreSQL: the embedded server, and the queries on the product's tables."""
