---
description: Each item's stock and sales by week, also in weeks when it sold nothing
---
WITH sold AS (
  SELECT dates.week, item_id, sum(quantity) AS units_sold
  FROM smelt.intermediate.sale_lines
  JOIN smelt.staging.dates ON dates.day = sale_lines.sold_on
  GROUP BY ALL
)
SELECT week, item_id, inventory.on_hand, coalesce(sold.units_sold, 0) AS units_sold
FROM smelt.staging.inventory
LEFT JOIN sold USING (week, item_id)
