---
description: Purchases by day and country.
materialization: table
incremental:
  enabled: true
  event_time_column: day
  partition_column: day
  granularity: day
tags: [finance]
columns:
  day:
    description: The day of the purchase, in UTC.
    tests: [not_null]
  country:
    description: Where the buyer lives.
    tests:
      - accepted_values: [DE, FR, GB, JP, US]
  revenue:
    description: The sum of the purchases.
    tests: [not_null]
---
SELECT p.day, u.country, count(*) AS purchases, CAST(sum(p.amount) AS DECIMAL(18, 2)) AS revenue
FROM smelt.staging.purchases AS p
JOIN smelt.staging.users AS u ON u.user_id = p.user_id
GROUP BY p.day, u.country
