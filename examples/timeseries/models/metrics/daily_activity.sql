---
description: Events and active users by day.
materialization: table
incremental:
  enabled: true
  event_time_column: occurred_at
  partition_column: day
  granularity: day
  lookback: 1
columns:
  - {name: day, tests: [unique, not_null]}
---
SELECT
  day,
  count(*) AS events,
  count(DISTINCT user_id) AS active_users,
  count(CASE WHEN kind = 'page_view' THEN 1 END) AS page_views
FROM smelt.staging.events
GROUP BY day
