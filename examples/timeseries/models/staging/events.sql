---
description: Events with their day and week.
---
SELECT
  event_id,
  user_id,
  kind,
  occurred_at,
  CAST(occurred_at AS DATE) AS day,
  CAST(date_trunc('week', occurred_at) AS DATE) AS week,
  amount
FROM smelt.raw.events
