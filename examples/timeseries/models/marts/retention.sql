---
description: How many of each week's sign-ups were active in each week.
materialization: table
---
SELECT
  CAST(date_trunc('week', u.signed_up_on) AS DATE) AS cohort,
  d.week,
  count(DISTINCT d.user_id) AS active_users
FROM smelt.metrics.user_days AS d
JOIN smelt.staging.users AS u ON u.user_id = d.user_id
GROUP BY 1, 2
