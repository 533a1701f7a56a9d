---
description: What each customer who has ordered has done
columns:
  customer_id: {tests: [not_null, unique]}
---
SELECT
  customer_id,
  min(sold_on) AS first_order_on,
  max(sold_on) AS last_order_on,
  count(*) AS orders,
  sum(net_revenue) AS net_revenue
FROM smelt.intermediate.orders
GROUP BY customer_id
