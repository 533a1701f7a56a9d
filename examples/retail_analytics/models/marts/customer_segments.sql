---
description: Every customer, by how lately and how often they have ordered
columns:
  customer_id: {tests: [unique]}
  segment:
    tests:
      - accepted_values: [prospect, lapsed, loyal, active]
---
SELECT
  customer_id,
  customers.has_loyalty_card,
  coalesce(history.net_revenue, 0) AS net_revenue,
  CASE
    WHEN history.orders IS NULL THEN 'prospect'
    WHEN max(history.last_order_on) OVER () - history.last_order_on > 120 THEN 'lapsed'
    WHEN history.orders >= 7 THEN 'loyal'
    ELSE 'active'
  END AS segment
FROM smelt.staging.customers
LEFT JOIN smelt.intermediate.customer_history AS history USING (customer_id)
