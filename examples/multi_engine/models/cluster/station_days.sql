---
description: A row for each station and day. Only this leaves Spark, as Parquet.
target: spark
incremental: {enabled: true, partition_column: day, granularity: day}
columns:
  - name: station_id
    tests:
      - relationships: {to: stations, field: station_id}
---
SELECT
    rides.station_id,
    count(*) AS rides,
    sum(minutes) AS minutes,
    sum(unlock_fee + minutes * 0.05) AS revenue,
    day -- last, so that Spark partitions the table by it
FROM smelt.cluster.rides
JOIN smelt.stations ON stations.station_id = rides.station_id
GROUP BY rides.station_id, day
