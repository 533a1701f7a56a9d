---
materialization: ephemeral
---
SELECT event_id, user_id, day, week, amount
FROM smelt.staging.events
WHERE kind = 'purchase'
