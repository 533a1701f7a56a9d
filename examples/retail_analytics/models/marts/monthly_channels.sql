---
description: Each channel's month, and its growth on the one before
tags: [finance]
---
WITH months AS (
  SELECT
    smelt.functions.month_of(sold_on) AS month,
    channel,
    count(*) AS orders,
    sum(net_revenue) AS net_revenue
  FROM smelt.intermediate.orders
  GROUP BY ALL
)
SELECT
  *,
  smelt.functions.percent(net_revenue - lag(net_revenue) OVER past, lag(net_revenue) OVER past)
    AS growth_percent
FROM months
WINDOW past AS (PARTITION BY channel ORDER BY month)
