---
description: How many of a month's new customers order in each later month
---
WITH activity AS (
  SELECT
    smelt.functions.month_of(history.first_order_on) AS cohort,
    datediff('month', history.first_order_on, orders.sold_on) AS months_later,
    count(DISTINCT customer_id) AS customers
  FROM smelt.intermediate.orders
  JOIN smelt.intermediate.customer_history AS history USING (customer_id)
  GROUP BY ALL
)
SELECT
  *,
  smelt.functions.percent(customers, max(customers) OVER (PARTITION BY cohort)) AS retained_percent
FROM activity
