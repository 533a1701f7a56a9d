---
description: The three items that earn most in each category
---
SELECT
  category,
  item_id,
  sum(net_revenue) AS net_revenue,
  row_number() OVER (PARTITION BY category ORDER BY sum(net_revenue) DESC, item_id) AS place
FROM smelt.intermediate.sale_lines
GROUP BY category, item_id
QUALIFY place <= 3
