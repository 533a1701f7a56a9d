# Models that are built a range of time at a time.
- files: &daily
    models/events.yml: "columns: [{name: seen, type: TIMESTAMP}, {name: n, type: INTEGER}]"
    models/daily.sql: |
      ---
      materialization: table
      incremental: {enabled: true, event_time_column: seen, partition_column: day, granularity: day}
      ---
      SELECT seen::DATE AS day, sum(n)::INTEGER AS n FROM smelt.events GROUP BY 1
  three_days: &three_days
    CREATE TABLE events AS FROM (VALUES
      (TIMESTAMP '2025-03-01 10:00', 1), ('2025-03-02 10:00', 2), ('2025-03-03 10:00', 3)) AS t(seen, n)
  changed: &changed
    models/daily.sql: |
      ---
      materialization: table
      incremental: {enabled: true, event_time_column: seen, partition_column: day, granularity: day}
      ---
      SELECT seen::DATE AS day, 'new' AS note, sum(n * 10)::INTEGER AS n FROM smelt.events GROUP BY 1

- name: a later run redoes the newest partition and what follows
  files: *daily
  steps:
    - {sql: *three_days, run: run, says: all partitions}
    - sql: UPDATE events SET n = n + 10; INSERT INTO events VALUES ('2025-03-04', 4), ('2099-01-01', 9)
      run: run
      says: 2025-03-03..
      rows: {SELECT n FROM daily ORDER BY day: [[1], [2], [13], [4], [9]]}
    - {run: run, says: 2025-03-04..}
    - {run: status, says: complete ..2025-03-05, holds: {target/intervals/daily.json: '"end": "2025-03-05"'}}

- name: lookback reaches further back
  files:
    <<: *daily
    models/daily.sql: |
      ---
      materialization: table
      incremental: {enabled: true, event_time_column: seen, partition_column: day, granularity: day, lookback: 1}
      ---
      SELECT seen::DATE AS day, sum(n)::INTEGER AS n FROM smelt.events GROUP BY 1
  steps:
    - {sql: *three_days, run: run}
    - {sql: UPDATE events SET n = n + 10, run: run, rows: {SELECT n FROM daily ORDER BY day: [[1], [12], [13]]}}

- name: a range is widened to whole partitions, and one without rows is emptied
  files: *daily
  steps:
    - {sql: *three_days, run: run}
    - sql: DELETE FROM events WHERE n = 1; UPDATE events SET n = n + 10
      run: run --event-time-start 2025-03-01T23:00 --event-time-end '2025-03-02 00:00:01'
      says: 2025-03-01..2025-03-03
      rows: {SELECT n FROM daily ORDER BY day: [[12], [3]]}

- name: gaps are shown and filled
  files: *daily
  steps:
    - {sql: *three_days, run: status, says: not built}
    - run: run --start 2025-03-01 --end 2025-03-02
    - {run: status, says: partial 2025-03-01..2025-03-02, never: complete}
    - {run: run --start 2025-03-03 --end 2025-03-04, rows: {SELECT n FROM daily ORDER BY day: [[1], [3]]}}
    - {run: status, says: has gaps 2025-03-01..2025-03-02, never: complete}
    - {sql: UPDATE events SET n = n + 10, run: run, rows: {SELECT n FROM daily ORDER BY day: [[1], [12], [13]]}}

- name: a range beyond the newest partition leaves no hole behind it
  files: *daily
  steps:
    - {sql: *three_days, run: run}
    - sql: INSERT INTO events VALUES ('2025-03-05', 5), ('2025-03-09', 9)
      run: run --start 2025-03-09 --end 2025-03-10
    - {run: run, rows: {SELECT n FROM daily ORDER BY day: [[1], [2], [3], [5], [9]]}}

- name: what was rebuilt upstream is redone, once the table in between has it
  files:
    <<: *daily
    models/between.sql: "---\nmaterialization: table\n---\nFROM smelt.daily"
    models/doubled.sql: |
      ---
      materialization: table
      refresh: incremental
      timeseries: {event_time_column: day, partition_column: day, granularity: day}
      ---
      SELECT day, n * 2 AS n FROM smelt.between
  steps:
    - {sql: *three_days, run: run}
    - {sql: UPDATE events SET n = 50 WHERE n = 1, run: run -s daily --start 2025-03-01 --end 2025-03-02}
    - {run: run -s doubled, rows: {SELECT n FROM doubled ORDER BY day: [[2], [4], [6]]}}
    - {run: run -s between+, rows: {SELECT n FROM doubled ORDER BY day: [[100], [4], [6]]}}

- name: a changed definition over a source stops and asks
  files: *daily
  steps:
    - {sql: *three_days, run: run}
    - sql: DELETE FROM events WHERE n = 1
      write: *changed
      run: run
      exit: 1
      says: [--full-refresh, --keep-history]
    - {run: status, says: definition changed}
    - run: run --keep-history
      rows: {"SELECT note, n FROM daily ORDER BY day": [[null, 1], [null, 2], [new, 30]]}
    - run: run
    - {run: run --full-refresh, rows: {SELECT n FROM daily ORDER BY day: [[20], [30]]}}
    - {write: *daily, run: run --keep-history, exit: 1, says: '"note" is gone'}

- name: a change above counts, but a comment does not
  files:
    <<: *daily
    models/events.yml: "name: main.events\ncolumns: [{name: seen, type: TIMESTAMP}, {name: n, type: INTEGER}]"
    models/clean.sql: FROM smelt.events
    models/daily.sql: &over_clean |
      ---
      materialization: table
      incremental: {enabled: true, event_time_column: seen, partition_column: seen, granularity: month}
      ---
      FROM smelt.clean
  steps:
    - {sql: *three_days, run: run}
    - {write: {models/clean.sql: "-- all of them\nFROM   smelt.events\n"}, run: run, says: 2025-03-01..}
    - {write: {models/clean.sql: FROM smelt.events WHERE n > 1}, run: run, exit: 1, says: definition}

- name: with only seeds above, a change rebuilds everything
  files:
    seeds/clean.csv: "seen,n\n2025-01-01,1\n2025-03-01,2\n"
    models/daily.sql: *over_clean
  steps:
    - run: build
    - write: {seeds/clean.csv: "seen,n\n2025-01-01,7\n2025-03-01,2\n"}
      run: build
      says: all partitions
      rows: {SELECT n FROM daily ORDER BY seen: [[7], [2]]}

- name: a table that is named directly counts as a source
  files:
    models/clean.sql: FROM events
    models/daily.sql: *over_clean
  steps:
    - {sql: *three_days, run: run}
    - {write: {models/clean.sql: FROM events WHERE n > 1}, run: run, exit: 1, says: --keep-history}

- name: history is not dropped by a change of materialization
  files: *daily
  steps:
    - {sql: *three_days, run: run}
    - {write: {models/daily.sql: SELECT 1 AS n}, run: run, exit: 1, says: --full-refresh}
    - {run: run --full-refresh, rows: {FROM daily: [[1]]}}

- name: a NULL partition is an error
  files: *daily
  steps:
    - {sql: *three_days, run: run}
    - {sql: "INSERT INTO events VALUES (NULL, 8)", run: run, exit: 1, says: NULL in the partition column}
    - {run: run --full-refresh, exit: 1, rows: {SELECT count(*) FROM daily: [[3]]}}

- name: the partition column must exist and hold times
  files:
    models/clean.sql: SELECT 'x' AS seen
    models/daily.sql: *over_clean
  steps:
    - {run: run, exit: 1, says: '"seen" is VARCHAR'}
    - {write: {models/clean.sql: SELECT current_date AS sean}, run: run, exit: 1, says: 'did you mean "sean"'}

- name: partitions do not depend on the machine's time zone
  files:
    models/daily.sql: |
      ---
      incremental: {partition_column: day, granularity: day}
      ---
      SELECT CAST(TIMESTAMPTZ '2025-03-01 23:00:00Z' AS DATE) AS day
  steps:
    - run: run
      env: {TZ: Asia/Tokyo}
      rows: {FROM daily: [["2025-03-01"]]}
    - write:
        smelt.yml: "targets: {dev: {type: duckdb, settings: {timezone: Asia/Tokyo}}}"
      run: run --full-refresh
      rows: {FROM daily: [["2025-03-02"]]}

- name: a verbose run shows the filter on the partitions
  files:
    models/d.sql: "---\nincremental: {partition_column: day}\n---\nSELECT DATE '2025-03-01' AS day"
  steps:
    - run: run --verbose --start 2025-03-01 --end 2025-03-02
      says: [">= CAST('2025-03-01' AS DATE)", "< CAST('2025-03-02' AS DATE)"]
