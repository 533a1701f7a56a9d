---
description: One row for each day of the year
---
SELECT
  day,
  CAST(date_trunc('week', day) AS DATE) AS week,
  isodow(day) >= 6 AS is_weekend
FROM (SELECT DATE '2024-01-01' + CAST(n AS INTEGER) AS day FROM range(366) AS days (n))
