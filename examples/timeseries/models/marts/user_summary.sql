---
description: Each user's activity and spending.
materialization: table
columns:
  - {name: user_id, tests: [unique, not_null]}
---
WITH activity AS (
  SELECT user_id, count(*) AS active_days, max(day) AS last_active_on
  FROM smelt.metrics.user_days
  GROUP BY user_id
),
spending AS (
  SELECT user_id, sum(amount) AS spent
  FROM smelt.staging.purchases
  GROUP BY user_id
)
SELECT
  u.user_id,
  u.handle,
  u.plan,
  coalesce(a.active_days, 0) AS active_days,
  a.last_active_on,
  CAST(coalesce(s.spent, 0) AS DECIMAL(18, 2)) AS spent
FROM smelt.staging.users AS u
LEFT JOIN activity AS a ON a.user_id = u.user_id
LEFT JOIN spending AS s ON s.user_id = u.user_id
