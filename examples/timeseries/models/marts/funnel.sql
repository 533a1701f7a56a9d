---
description: Users who reached each step, by plan.
---
SELECT
  u.plan,
  count(DISTINCT e.user_id) AS visited,
  count(DISTINCT CASE WHEN e.kind = 'add_to_cart' THEN e.user_id END) AS added_to_cart,
  count(DISTINCT CASE WHEN e.kind = 'purchase' THEN e.user_id END) AS purchased
FROM smelt.staging.events AS e
JOIN smelt.staging.users AS u ON u.user_id = e.user_id
GROUP BY u.plan
