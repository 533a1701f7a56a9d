---
description: Revenue to date. Its window reads earlier partitions, and it is still exact.
materialization: table
incremental:
  enabled: true
  event_time_column: day
  partition_column: day
  granularity: day
---
WITH per_day AS (
  SELECT day, sum(revenue) AS revenue
  FROM smelt.metrics.daily_revenue
  GROUP BY day
)
SELECT
  day,
  CAST(revenue AS DECIMAL(18, 2)) AS revenue,
  CAST(sum(revenue) OVER (ORDER BY day) AS DECIMAL(18, 2)) AS revenue_to_date
FROM per_day
