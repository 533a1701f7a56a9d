---
description: What each promotion sold, and what margin was left
---
SELECT
  promotions.promotion,
  sum(quantity) AS units_sold,
  round(sum(quantity) / any_value(promotions.days), 1) AS units_per_day,
  sum(margin) AS margin
FROM smelt.intermediate.sale_lines
JOIN smelt.staging.promotions USING (promotion_id)
GROUP BY promotions.promotion
