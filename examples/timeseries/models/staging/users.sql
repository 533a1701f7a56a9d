---
description: Users with the price of their plan.
---
SELECT u.user_id, u.handle, u.country, u.plan, p.monthly_price, u.signed_up_on
FROM smelt.raw.users AS u
JOIN smelt.raw.plans AS p ON p.plan = u.plan
