---
description: How long each item's usual stock lasts, and how often it ran short
columns:
  item_id: {tests: [not_null, unique]}
---
SELECT
  item_id,
  round(sum(on_hand) / NULLIF(sum(units_sold), 0), 1) AS weeks_of_cover,
  count(*) FILTER (units_sold > on_hand) AS weeks_short
FROM smelt.intermediate.item_weeks
GROUP BY item_id
