---
description: How much comes back, by channel and category
---
SELECT
  channel,
  category,
  sum(quantity) AS units_sold,
  sum(returned_quantity) AS units_returned,
  smelt.functions.percent(sum(returned_quantity), sum(quantity)) AS returned_percent
FROM smelt.intermediate.sale_lines
GROUP BY ALL
