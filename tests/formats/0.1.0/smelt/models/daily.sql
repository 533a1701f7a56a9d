---
materialization: table
incremental: {enabled: true, event_time_column: day, partition_column: day, granularity: day}
---
SELECT day, n FROM smelt.events
