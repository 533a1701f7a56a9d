---
description: Each store's revenue, also for its size
columns:
  store_name: {tests: [not_null, unique]}
---
SELECT
  stores.store_name,
  stores.region,
  stores.size_class,
  count(*) AS orders,
  sum(orders.net_revenue) AS net_revenue,
  round(sum(orders.net_revenue) / any_value(stores.floor_m2), 2) AS revenue_per_m2
FROM smelt.intermediate.orders
JOIN smelt.staging.stores USING (store_id)
GROUP BY ALL
