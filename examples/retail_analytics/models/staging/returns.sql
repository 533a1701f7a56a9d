---
description: One item sent back from a sale line, which happens more often on the web
---
WITH lines AS (
  SELECT 'store' AS channel, order_number, line_number, sold_on, 5 AS chance
  FROM smelt.staging.store_sales
  UNION ALL
  SELECT 'web', order_number, line_number, sold_on, 15
  FROM smelt.staging.web_sales
)
SELECT
  channel,
  order_number,
  line_number,
  sold_on + smelt.functions.pick(order_number, 6, 28) + 1 AS returned_on,
  1 AS returned_quantity
FROM lines
WHERE smelt.functions.pick(3 * order_number + line_number, 7, 100) < chance
