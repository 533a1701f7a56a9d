SELECT order_id, customer_id, ordered_on, amount
FROM smelt.raw.orders
WHERE status <> 'returned'
