---
description: The day on which each station earned most.
---
SELECT station, day, revenue
FROM smelt.cluster.station_days
JOIN smelt.stations USING (station_id)
QUALIFY row_number() OVER (PARTITION BY station_id ORDER BY revenue DESC, day) = 1
