- common: &common
    dbt_project.yml: "{name: shop, profile: shop, models: {+materialized: ephemeral}}"
  first: &first
    models/fresh.sql: |
      SELECT * FROM (VALUES (1, 'a', DATE '2025-01-01'), (2, 'b', DATE '2025-01-01'),
                            (3, NULL, DATE '2025-01-01')) AS t(id, v, seen)
  second: &second
    models/fresh.sql: |
      SELECT * FROM (VALUES (1, 'stale', DATE '2025-01-01'), (3, 'C', DATE '2025-02-01'),
                            (4, 'D', DATE '2025-02-01')) AS t(id, v, seen)

- name: by timestamp
  kind: dbt
  files:
    <<: [*common, *first]
    snapshots/s.yml: |
      snapshots:
        - name: plain
          relation: ref('fresh')
          config: {strategy: timestamp, unique_key: id, updated_at: seen}
        - name: renamed
          relation: ref('fresh')
          config:
            strategy: timestamp
            unique_key: [id]
            updated_at: seen
            hard_deletes: invalidate
            dbt_valid_to_current: "DATE '9999-12-31'"
            snapshot_meta_column_names: {dbt_valid_from: since, dbt_valid_to: until}
  steps:
    - run: snapshot
    - write: {<<: *second, target: null}
      run: build --full-refresh
      columns:
        plain: {id: INTEGER, v: VARCHAR, seen: DATE, dbt_scd_id: VARCHAR, dbt_updated_at: DATE,
                dbt_valid_from: DATE, dbt_valid_to: DATE}
      rows:
        SELECT id, v, dbt_valid_from, dbt_valid_to FROM plain ORDER BY id, dbt_valid_from:
          - [1, a, "2025-01-01", null]
          - [2, b, "2025-01-01", null]
          - [3, null, "2025-01-01", "2025-02-01"]
          - [3, C, "2025-02-01", null]
          - [4, D, "2025-02-01", null]
        SELECT id FROM plain WHERE dbt_scd_id = md5('4|2025-02-01'): [[4]]
        SELECT id, v FROM renamed WHERE until = DATE '9999-12-31' ORDER BY id: [[1, a], [3, C], [4, D]]
        SELECT id FROM renamed WHERE until > DATE '2025-02-01' AND until <= current_date: [[2]]

- name: by comparing columns, with deletions on record
  kind: dbt
  files:
    <<: [*common, *first]
    snapshots/s.sql: |
      {% snapshot s %}
      {{ config(strategy='check', unique_key='id', check_cols=['v'], hard_deletes='new_record') }}
      SELECT * FROM {{ ref('fresh') }} -- every row
      {% endsnapshot %}
  steps:
    - run: snapshot
    - {write: *second, run: snapshot}
    - run: snapshot
      rows:
        SELECT id, v, dbt_is_deleted, dbt_valid_to IS NULL FROM s ORDER BY id, dbt_valid_from:
          - [1, a, "False", false]
          - [1, stale, "False", true]
          - [2, b, "False", false]
          - [2, b, "True", true]
          - [3, null, "False", false]
          - [3, C, "False", true]
          - [4, D, "False", true]
    - write: {models/fresh.sql: "SELECT 2 AS id, 'b' AS v, 7 AS added"}
      run: snapshot
      rows:
        SELECT id, v, added, dbt_is_deleted FROM s WHERE dbt_valid_to IS NULL ORDER BY id:
          [[1, stale, null, "True"], [2, b, 7, "False"], [3, C, null, "True"], [4, D, null, "True"]]

- name: a new column is a change and a wider value is kept
  kind: dbt
  files:
    <<: *common
    models/fresh.sql: SELECT 1 AS id, 1 AS n
    snapshots/s.yml: |
      snapshots: [{name: s, relation: "ref('fresh')", config: {strategy: check, unique_key: id, check_cols: all}}]
  steps:
    - run: snapshot
    - write: {models/fresh.sql: "SELECT 1 AS id, 1 AS n, CAST(NULL AS INT) AS added"}
      run: snapshot
    - write: {models/fresh.sql: "SELECT 1 AS id, CAST(1.5 AS DECIMAL(12,1)) AS n, 2 AS added"}
      run: snapshot
      rows:
        SELECT n, added, dbt_valid_to IS NULL FROM s ORDER BY dbt_valid_from:
          [["1.0", null, false], ["1.0", null, false], ["1.5", 2, true]]

- name: a table that is no snapshot is left alone
  kind: dbt
  files:
    <<: [*common, *first]
    snapshots/s.yml: |
      snapshots: [{name: s, relation: "ref('fresh')", config: {strategy: check, unique_key: id, check_cols: all}}]
  steps:
    - sql: CREATE SCHEMA IF NOT EXISTS main
    - sql: CREATE TABLE main.s AS SELECT 7 AS id
      run: snapshot
      exit: 1
      says: lacks the column "dbt_scd_id"
      rows: {SELECT * FROM s: [[7]]}
