---
description: Each item's stock at the start of each week
---
SELECT
  weeks.week,
  items.item_id,
  smelt.functions.scale() * smelt.functions.pick(items.item_id * 100 + weekofyear(weeks.week), 8, 80)
    AS on_hand
FROM (SELECT DISTINCT week FROM smelt.staging.dates) AS weeks
CROSS JOIN smelt.staging.items
