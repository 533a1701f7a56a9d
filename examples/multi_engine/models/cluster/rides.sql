---
description: Stands in for a table too large for one machine. Raise the range to make it one.
target: spark
materialization: view
---
SELECT
    id AS ride_id,
    CAST(id % 5 AS INT) AS station_id,
    CAST(3 + id % 41 AS INT) AS minutes,
    date_add(DATE '2025-03-03', CAST(id % 28 AS INT)) AS day
FROM range(280000)
