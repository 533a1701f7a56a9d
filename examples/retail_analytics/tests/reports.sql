smelt.test segments AS (SELECT customer_id, segment FROM smelt.marts.customer_segments)
PASSING staging.customers AS ({customer_id: 1}, {customer_id: 2}, {customer_id: 3}, {customer_id: 4})
PASSING intermediate.customer_history AS (
  {customer_id: 1, orders: 7, last_order_on: '2024-12-31'},
  {customer_id: 2, orders: 9, last_order_on: '2024-09-01'},
  {customer_id: 3, orders: 1, last_order_on: '2024-09-02'}
)
EXPECT (
  {customer_id: 1, segment: 'loyal'},
  {customer_id: 2, segment: 'lapsed'},
  {customer_id: 3, segment: 'active'},
  {customer_id: 4, segment: 'prospect'}
)

smelt.test a_day_without_orders_is_zero AS (FROM smelt.marts.daily_revenue#days)
PASSING staging.dates AS ({day: '2024-05-01'}, {day: '2024-05-02'})
PASSING intermediate.orders AS ({sold_on: '2024-05-01', net_revenue: 12.5})
EXPECT ({day: '2024-05-01', net_revenue: 12.5}, {day: '2024-05-02', net_revenue: 0})

smelt.test a_percentage_of_nothing_is_null AS (SELECT smelt.functions.percent(1, 0) AS result)
EXPECT ({result: NULL})
