---
description: Active users by week.
materialization: table
incremental:
  enabled: true
  event_time_column: day
  partition_column: week
  granularity: week
---
SELECT week, count(DISTINCT user_id) AS active_users
FROM smelt.metrics.user_days
GROUP BY week
