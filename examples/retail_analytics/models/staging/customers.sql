---
description: Everyone with an account, whether or not they have bought anything
columns:
  customer_id: {tests: [not_null, unique]}
---
SELECT
  n AS customer_id,
  1950 + smelt.functions.pick(n, 3, 55) AS birth_year,
  smelt.functions.pick(n, 4, 4) = 0 AS has_loyalty_card
FROM range(1, smelt.functions.customer_count() + 1) AS ids (n)
