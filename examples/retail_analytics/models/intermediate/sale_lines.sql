---
description: Each line's revenue and margin. A return counts against the day of the sale.
columns:
  net_revenue: {tests: [not_null]}
  customer_id:
    tests:
      - relationships: {to: staging.customers, field: customer_id}
---
WITH with_returns AS (
  SELECT priced_sales.*, coalesce(returns.returned_quantity, 0) AS returned_quantity
  FROM smelt.intermediate.priced_sales
  LEFT JOIN smelt.staging.returns USING (channel, order_number, line_number)
)
SELECT
  *,
  (quantity - returned_quantity) * unit_price AS net_revenue,
  (quantity - returned_quantity) * (unit_price - unit_cost) AS margin
FROM with_returns
