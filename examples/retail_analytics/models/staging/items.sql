---
description: What is for sale. Prices are whole, so that every discount is exact in cents.
columns:
  item_id: {tests: [not_null, unique]}
---
WITH generated AS (
  SELECT
    n AS item_id,
    smelt.functions.pick(n, 1, 5) + 1 AS category_id,
    smelt.functions.pick(n, 2, 95) + 5 AS price
  FROM range(1, smelt.functions.item_count() + 1) AS ids (n)
)
SELECT
  item_id,
  category_id,
  categories.category,
  price,
  price * categories.cost_percent * 0.01 AS unit_cost
FROM generated
JOIN smelt.raw.categories USING (category_id)
