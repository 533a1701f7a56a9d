---
description: Revenue and margin by category
tags: [finance]
columns:
  category: {tests: [not_null, unique]}
---
SELECT
  category,
  sum(net_revenue) AS net_revenue,
  sum(margin) AS margin,
  smelt.functions.percent(sum(margin), sum(net_revenue)) AS margin_percent
FROM smelt.intermediate.sale_lines
GROUP BY category
