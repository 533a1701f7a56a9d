--- name: a_promotion_includes_its_last_day ---
materialization: test
test:
  model: intermediate.priced_sales
  inputs:
    intermediate.all_sales:
      - {order_number: 1, item_id: 7, sold_on: 2024-01-28}
      - {order_number: 2, item_id: 7, sold_on: 2024-01-29}
    staging.items:
      - {item_id: 7, category_id: 2, price: 50}
    staging.promotions:
      - {category_id: 2, starts_on: 2024-01-08, ends_on: 2024-01-28, discount_percent: 30}
  expect:
    - {order_number: 1, unit_price: 35}
    - {order_number: 2, unit_price: 50}
---

--- name: a_return_counts_in_its_own_channel ---
materialization: test
test:
  model: intermediate.sale_lines
  inputs:
    intermediate.priced_sales:
      - {channel: web, order_number: 1, line_number: 1, quantity: 3, unit_price: 10, unit_cost: 6}
      - {channel: store, order_number: 1, line_number: 1, quantity: 3, unit_price: 10, unit_cost: 6}
    staging.returns:
      - {channel: web, order_number: 1, line_number: 1, returned_quantity: 1}
  expect:
    - {channel: web, net_revenue: 20, margin: 8}
    - {channel: store, net_revenue: 30, margin: 12}
---
