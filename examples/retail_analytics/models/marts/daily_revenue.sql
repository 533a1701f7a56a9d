---
description: Revenue by day, with its average over the last seven
tags: [finance]
columns:
  day: {tests: [not_null, unique]}
---
WITH days AS (
  SELECT dates.day, dates.is_weekend, coalesce(sum(orders.net_revenue), 0) AS net_revenue
  FROM smelt.staging.dates
  LEFT JOIN smelt.intermediate.orders ON orders.sold_on = dates.day
  GROUP BY ALL
)
SELECT *, round(avg(net_revenue) OVER (ORDER BY day ROWS 6 PRECEDING), 2) AS week_average
FROM days
