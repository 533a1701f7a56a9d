# Scenarios for Spark alone, played by test_spark.py.
- name: errors point into the user's file
  files:
    models/name.sql: "-- é\nSELECT 'é🙂' AS a, nope FROM range(1)"
    models/syntax.sql: "SELECT 'é🙂' AS a,\n  1 2 3"
    models/zero.sql: "---\nmaterialization: table\n---\nSELECT 'é' AS a, 1 / id AS b FROM range(1)"
  steps:
    - run: run
      exit: 1
      says: ["models/name.sql:2:19", UNRESOLVED_COLUMN, "models/syntax.sql:2:5", "models/zero.sql:4:18"]
      never: [SQLSTATE, Project]

- name: a query shows every type, and runs several statements
  steps:
    - run:
        - query
        - --format=csv
        - >-
          SELECT ';' /* ; */;; SELECT array(1, NULL) AS a, named_struct('x', 'y') AS a, 1Y AS tiny,
          NULL AS nothing, INTERVAL 2 DAYS AS span, 1.50 AS price,
          TIMESTAMP '2025-01-01 05:45:00+05:45' AS zoned, '${x}' AS kept; -- the end
      stdout: |
        a,a,tiny,nothing,span,price,zoned,kept
        "[1, null]",{y},1,,INTERVAL '2' DAY,1.50,2025-01-01 00:00:00+00:00,${x}
    - run: [query, --format=csv, "SELECT id, array(id) AS a FROM range(3) ORDER BY id DESC"]
      stdout: "id,a\n2,[2]\n1,[1]\n0,[0]\n"
    - run: [query, "SELECT 1; SELECT nope"]
      exit: 1
      says: ":1:18"

- name: the session is in UTC
  files: {models/t.sql: "SELECT string(CAST(0 AS TIMESTAMP)) AS epoch"}
  steps:
    - run: run
      rows: {SELECT * FROM t: [["1970-01-01 00:00:00"]]}

- name: a view follows its table's new type
  files:
    seeds/t.csv: "n\n2\n"
    models/v.sql: SELECT n FROM smelt.t
  steps:
    - run: build
    - write: {seeds/t.csv: "n\n2.6\n"}
      run: seed
      rows: {SELECT * FROM v: [[2.6]]}

- name: state survives words that Spark would hide, and a newer one is refused
  files:
    models/t.sql: |
      ---
      materialization: table
      incremental: {enabled: true, partition_column: token_url_day, granularity: day}
      ---
      SELECT 1 AS n, DATE'2025-01-01' AS token_url_day
  steps:
    - run: run
    - run: run
      never: all partitions
    - sql: ALTER TABLE t SET TBLPROPERTIES (smelt.state = '2:00')
      run: run
      exit: 2
      says: written by a newer smelt
