---
description: One row for each day on which a user was active.
materialization: table
incremental:
  enabled: true
  event_time_column: occurred_at
  partition_column: day
  granularity: day
---
SELECT day, week, user_id, count(*) AS events, min(occurred_at) AS first_seen_at
FROM smelt.staging.events
GROUP BY day, week, user_id
