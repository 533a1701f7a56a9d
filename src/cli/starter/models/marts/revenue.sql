---
description: What each shop has spent.
materialization: table
columns:
  - name: shop
    tests: [unique]
---
SELECT c.shop, c.zip, count(*) AS orders, sum(o.amount) AS revenue
FROM smelt.staging.orders AS o
JOIN smelt.raw.customers AS c USING (customer_id)
GROUP BY c.shop, c.zip
ORDER BY revenue DESC
