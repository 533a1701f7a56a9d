---
description: Each line at the price of its day
materialization: view
---
SELECT
  all_sales.*,
  items.category,
  items.unit_cost,
  promotions.promotion_id,
  items.price * (100 - coalesce(promotions.discount_percent, 0)) * 0.01 AS unit_price
FROM smelt.intermediate.all_sales
JOIN smelt.staging.items USING (item_id)
LEFT JOIN smelt.staging.promotions
  ON promotions.category_id = items.category_id
  AND all_sales.sold_on BETWEEN promotions.starts_on AND promotions.ends_on
