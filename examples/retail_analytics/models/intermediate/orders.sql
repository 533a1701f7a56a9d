---
description: One row for each order
---
SELECT channel, order_number, sold_on, customer_id, store_id, sum(net_revenue) AS net_revenue
FROM smelt.intermediate.sale_lines
GROUP BY ALL
