---
description: Each district's rides and revenue.
columns:
  - {name: district, tests: [unique, not_null]}
---
SELECT
    district,
    sum(rides)::BIGINT AS rides,
    round(sum(minutes) / sum(rides), 1) AS mean_minutes,
    sum(revenue) AS revenue
FROM smelt.cluster.station_days
JOIN smelt.stations USING (station_id)
GROUP BY ALL
