---
description: One row for each line of a web order
---
SELECT *
FROM smelt.functions.order_lines(orders => 3000 * smelt.functions.scale(), salt => 20)
