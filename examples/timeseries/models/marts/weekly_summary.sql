---
description: The week at a glance.
materialization: table
columns:
  - {name: week, tests: [unique]}
---
WITH sales AS (
  SELECT week, count(*) AS purchases, sum(amount) AS revenue
  FROM smelt.staging.purchases
  GROUP BY week
)
SELECT
  w.week,
  w.active_users,
  coalesce(s.purchases, 0) AS purchases,
  CAST(coalesce(s.revenue, 0) AS DECIMAL(18, 2)) AS revenue
FROM smelt.metrics.weekly_users AS w
LEFT JOIN sales AS s ON s.week = w.week
