---
description: One row for each line of a till receipt
columns:
  store_id:
    tests:
      - relationships: {to: staging.stores, field: store_id}
---
SELECT *, smelt.functions.pick(order_number, 5, 6) + 1 AS store_id
FROM smelt.functions.order_lines(orders => 7000 * smelt.functions.scale(), salt => 10)
