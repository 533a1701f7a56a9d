- name: a model changes its materialization and a failure keeps its table
  files:
    models/a.sql: SELECT 1 AS x
    models/e.sql: "---\nmaterialization: ephemeral\n---\nSELECT x + 1 AS y FROM smelt.a"
    models/b.sql: SELECT y FROM smelt.e
  steps:
    - run: run
      rows: {SELECT * FROM b: [[2]]}
    - write: {models/a.sql: "---\nmaterialization: table\n---\nSELECT 2 AS x -- the end"}
      run: run -s a
      rows: {SELECT * FROM b: [[3]]}
    - write: {models/a.sql: "---\nmaterialization: table\n---\nSELECT 'é' AS x, nope"}
      run: run
      exit: 1
      says: "models/a.sql:4:18"
      rows: {SELECT * FROM b: [[3]]}
    - write: {models/a.sql: SELECT 3 AS x}
      run: run
      rows: {SELECT * FROM b: [[4]]}

- name: a chain of views changes its columns together
  files:
    models/a.sql: SELECT 1 AS old
    models/b.sql: SELECT old FROM smelt.a
    models/c.sql: SELECT * FROM smelt.b
  steps:
    - run: run
    - write: {models/a.sql: "SELECT 'x' AS renamed", models/b.sql: SELECT renamed FROM smelt.a}
      run: run
      rows: {SELECT renamed FROM c: [[x]]}

- name: tests and queries
  files:
    models/a.sql: |
      ---
      columns: {id: {tests: [unique, not_null]}, kind: {tests: [accepted_values: ["it's", 'a\b']]}}
      ---
      SELECT * FROM smelt.t
    seeds/t.csv: "id,kind,paid,price\n1,it's,true,1.50\n2,a\\b,,\n"
  steps:
    - run: build
    - run: [query, SELECT * FROM smelt.a ORDER BY id, --format, json]
      json: [{id: 1, kind: "it's", paid: true, price: 1.5}, {id: 2, kind: 'a\b', paid: null, price: null}]
    - write: {seeds/t.csv: "id,kind,paid,price\n1,stray,true,1.50\n"}
      run: build
      exit: 1
      says: stray

- name: partitions are rebuilt with no local state
  files:
    models/daily.sql: |
      ---
      materialization: table
      incremental: {enabled: true, event_time_column: day, partition_column: day, granularity: day}
      ---
      SELECT day, CAST(sum(n) AS BIGINT) AS total FROM main.events GROUP BY day
  steps:
    - sql: CREATE SCHEMA IF NOT EXISTS main
    - sql: CREATE TABLE main.events AS SELECT * FROM (VALUES (DATE '2025-01-01', 1), (DATE '2025-01-02', 2)) AS t(day, n)
      run: run
    - write: {target: null}
      sql: INSERT INTO events VALUES (DATE '2025-01-01', 10), (DATE '2025-01-02', 20), (DATE '2025-01-03', 3)
      run: run
      rows:
        SELECT day, total FROM daily ORDER BY day: [["2025-01-01", 1], ["2025-01-02", 22], ["2025-01-03", 3]]
    - write: {target: null}
      run: run --start 2025-01-01 --end 2025-01-02
      rows:
        SELECT day, total FROM daily ORDER BY day: [["2025-01-01", 11], ["2025-01-02", 22], ["2025-01-03", 3]]

- name: a dbt project with seeds, models, tests and hooks
  kind: dbt
  files:
    dbt_project.yml: |
      name: shop
      profile: shop
      on-run-start: ["CREATE SCHEMA IF NOT EXISTS main", "CREATE TABLE main.log AS SELECT 0 AS step"]
      on-run-end: ["INSERT INTO main.log VALUES (3)"]
      seeds: {shop: {orders: {+column_types: {amount: "decimal(8,2)"}}}}
    seeds/orders.csv: "id,amount\n1,1.5\n2,2\n"
    models/paid.sql: "SELECT * FROM {{ ref('orders') }}"
    models/total.sql: |
      {{ config(materialized='table', pre_hook='INSERT INTO main.log VALUES (1)',
                post_hook='INSERT INTO main.log SELECT CAST(count(*) + 1 AS INT) FROM {{ this }}') }}
      SELECT sum(amount) AS amount FROM {{ ref('paid') }}
    models/schema.yml: "models: [{name: paid, columns: [{name: id, data_tests: [unique, not_null]}]}]"
  steps:
    - run: build
      says: ERROR=0
      columns: {orders: {id: INTEGER, amount: "DECIMAL(8,2)"}}
      rows:
        SELECT * FROM total: [["3.50"]]
        SELECT * FROM log ORDER BY step: [[0], [1], [2], [3]]

- name: a failing post-hook undoes the build
  engines: [duckdb, postgres]
  files:
    models/a.sql: "---\nmaterialization: table\n---\nSELECT 1 AS x"
  steps:
    - run: run
    - write: {models/a.sql: "---\nmaterialization: table\npost_hook: SELECT nope\n---\nSELECT 2 AS y"}
      run: run
      exit: 1
      rows: {SELECT x FROM a: [[1]]}

- name: a hook outside the transaction may make the same index on every run
  engines: [duckdb, postgres]
  kind: dbt
  files:
    models/m.sql: |
      {{ config(materialized='table', post_hook=[
           after_commit('CREATE UNIQUE INDEX By_Id ON {{ this }} (id); CREATE INDEX "by n" ON {{ this }} (n)')]) }}
      SELECT 1 AS id, 2 AS n {{ var('more', '') }}
  steps:
    - run: run
    - {sql: "CREATE INDEX by_hand ON m (n, id)", run: run}
    - run: [run, --vars, "{more: ', 3 AS added'}"]
    - {sql: 'DROP INDEX by_hand; DROP INDEX by_id; DROP INDEX "by n"', run: run}

- name: what hooks make outside the transaction does not pile up
  engines: [postgres]
  kind: dbt
  files:
    models/m.sql: |
      {{ config(materialized='table', post_hook=[
           after_commit('ALTER TABLE {{ this }} ADD PRIMARY KEY (id), ADD CHECK (n > 0), ADD CONSTRAINT "one n" UNIQUE (n)'),
           after_commit('CREATE INDEX ON {{ this }} (n)'),
           after_commit('CREATE INDEX CONCURRENTLY both_ways ON {{ this }} (id, n)'),
           after_commit("CREATE POLICY mine ON {{ this }} USING (n = {{ var('n', 1) }})")]) }}
      SELECT 1 AS id, 2 AS n
  steps:
    - run: run
    - {sql: "CREATE INDEX by_hand ON m (n, id)", run: run}
    - run: [run, --vars, "{n: 2}"]
    - run: [run, --vars, "{n: nope}"]
      exit: 1
      rows:
        SELECT indexname FROM pg_indexes WHERE tablename = 'm' ORDER BY 1:
          [[both_ways], [by_hand], [m_n_idx], [m_pkey], [one n]]
        SELECT count(*) FROM pg_constraint WHERE conrelid = 'm'::regclass: [[3]]
        SELECT qual FROM pg_policies: [[(n = 2)]]

- name: a view may read a column that a hook adds
  engines: [duckdb, postgres]
  files:
    models/a.sql: "---\nmaterialization: table\npost_hook: ALTER TABLE smelt.a ADD e INT DEFAULT 7\n---\nSELECT 1 AS x"
    models/v.sql: SELECT x, e FROM smelt.a
    models/w.sql: SELECT e FROM smelt.v
  steps:
    - run: run
    - {run: run --select a, rows: {SELECT * FROM v: [[1, 7]], SELECT * FROM w: [[7]]}}

- name: a very long name stays apart from its count of rows
  engines: [duckdb]
  files:
    seeds/a_name_that_is_a_good_deal_longer_than_the_column_which_is_kept_for_names_2.csv: "id\n1\n"
  steps:
    - {run: seed, says: names_2  1 row}
