# Building models: order, failures, ownership, hooks and data tests.
- name: a failure keeps the old table and skips only what depends on it
  files:
    models/a.sql: "---\nmaterialization: table\n---\nSELECT 1 AS x"
    models/below.sql: SELECT x FROM smelt.a
    models/other.sql: SELECT 1 AS y
  steps:
    - run: build
      says: 3 succeeded
    - write:
        models/a.sql: "---\nmaterialization: table\n---\nSELECT 2 AS x,\n  nope"
        models/other.sql: SELECT 2 AS y
      run: build
      exit: 1
      says: ["models/a.sql:5:3: error:", "^^^^", "skip view below", "1 succeeded, 1 failed, 1 skipped"]
      rows: {FROM below: [[1]], FROM other: [[2]]}

- name: a failure is passed on through nodes that are not selected
  files:
    models/a.sql: SELECT nope
    models/b.sql: FROM smelt.a
    models/c.sql: FROM smelt.b
  steps:
    - {run: run -s a c, exit: 1, says: skip view c}

- name: fail-fast starts nothing more
  files:
    models/a.sql: SELECT nope
    models/b.sql: SELECT 1 AS x
  steps:
    - {run: run --fail-fast --threads 1, exit: 1, says: skip view b}

- name: a model switches between view, table and ephemeral
  files:
    models/a.sql: SELECT 1 AS x
    models/b.sql: WITH own AS (FROM smelt.a) FROM own
  steps:
    - run: run
    - write: {models/a.sql: "---\nmaterialization: table\n---\nSELECT 2 AS x"}
      run: run
      rows:
        FROM b: [[2]]
        SELECT table_type FROM information_schema.tables WHERE table_name = 'a': [[BASE TABLE]]
    - write: {models/a.sql: "SELECT 3 AS x; -- done"}
      run: run
      rows: {FROM b: [[3]]}
    - write: {models/a.sql: "---\nmaterialization: ephemeral\n---\nSELECT 4 AS x"}
      run: run
      rows: {FROM b: [[4]]}

- name: ephemeral seeds and models are inlined once each, parents first
  files:
    seeds/rates.csv: "code,rate,since\n007,1.50,2025-01-01\nit's,,\n"
    seeds/rates.yml: "materialization: ephemeral"
    seeds/none.csv: "n\n"
    seeds/none.yml: "materialization: ephemeral"
    models/e.sql: "---\nmaterialization: ephemeral\n---\nFROM smelt.rates"
    models/m.sql: SELECT e.*, (SELECT count(*) FROM smelt.none) AS n FROM smelt.e JOIN smelt.rates USING (code)
  steps:
    - run: build
      rows:
        FROM m ORDER BY 1: [["007", "1.50", "2025-01-01", 0], ["it's", null, null, 0]]
        SELECT table_name FROM information_schema.tables ORDER BY 1: [[_smelt_state], [m]]
      columns: {m: {code: VARCHAR, rate: "DECIMAL(3,2)", since: DATE, n: BIGINT}}

- name: someone else's table or view needs --adopt
  files:
    models/users.sql: SELECT 1 AS x
    models/Report.sql: SELECT 1 AS x
  steps:
    - sql: CREATE TABLE users AS SELECT 'kept' AS x; CREATE VIEW report AS SELECT 'kept' AS x
      run: run
      exit: 1
      says: [main.users exists, --adopt, 2 failed]
      rows: {FROM users: [[kept]], FROM report: [[kept]]}
    - {run: run --adopt, rows: {FROM users: [[1]]}}
    - run: run

- name: a table of smelt's that was dropped does not vouch for a stranger's
  files:
    models/a.sql: SELECT 1 AS x
    models/b.sql: SELECT 1 AS x
  steps:
    - run: run
    - {sql: DROP VIEW a, run: run -s b}
    - {sql: CREATE TABLE a AS SELECT 9 AS x, run: run, exit: 1, rows: {FROM a: [[9]]}}

- name: run loads the seeds that it lacks and says when one is out of date
  files:
    seeds/s.csv: "n\n1\n"
    seeds/unused.csv: "n\n1\n"
    models/m.sql: FROM smelt.s
  steps:
    - {run: run, never: unused, rows: {FROM m: [[1]]}}
    - {write: {seeds/s.csv: "n\n2\n"}, run: run, says: out of date, rows: {FROM m: [[1]]}}
    - {run: build, rows: {FROM m: [[2]]}}

- name: hooks run in order, around the transaction
  files:
    smelt.yml: |
      name: shop
      targets: {dev: {type: duckdb, database: target/dev.duckdb}}
      on_run_start: ["CREATE TABLE IF NOT EXISTS log (step TEXT)", "INSERT INTO log VALUES ('start')"]
      on_run_end: INSERT INTO log VALUES ('end')
    models/a.sql: |
      ---
      materialization: table
      pre_hook:
        - INSERT INTO log VALUES ('pre')
        - {sql: "INSERT INTO log VALUES ('before')", transaction: false}
      post_hook:
        - {sql: "INSERT INTO log VALUES ('after')", transaction: false}
        - INSERT INTO log SELECT 'post ' || 10 // nullif(x, 0) FROM a
        - SELECT error('zero') FROM a WHERE x = 0
      ---
      SELECT CAST(current_setting('threads') > 0 AS INTEGER) * (SELECT count(*) < 6 FROM log)::INTEGER AS x
  steps:
    - run: run
      rows: {FROM log: [[start], [before], [pre], [post 10], [after], [end]]}
    - run: run
      exit: 1
      says: ["models/a.sql:9:", zero]
      rows: {FROM log OFFSET 6: [[start], [before], [end]], FROM a: [[1]]}

- name: a failed on_run_start fails the run without stopping the models
  files:
    smelt.yml: |
      name: shop
      targets: {dev: {type: duckdb, database: target/dev.duckdb}}
      on_run_start: SELECT nope
    models/a.sql: SELECT 1 AS x
  steps:
    - {run: run, exit: 1, says: "smelt.yml:3:", rows: {FROM a: [[1]]}}

- name: a pre-hook may drop the node's own table
  files:
    models/a.sql: "---\nmaterialization: table\npre_hook: DROP TABLE IF EXISTS a\n---\nSELECT 1 AS x"
  steps:
    - run: run
    - {run: run, rows: {FROM a: [[1]], SELECT count(*) FROM _smelt_state: [[1]]}}

- name: a hook that drops or makes another node's table is noticed, however it names it
  files:
    models/a.sql: |
      ---
      materialization: table
      post_hook: ['DROP VIEW IF EXISTS "B"', CREATE TABLE IF NOT EXISTS main."B" AS SELECT 0 AS x]
      ---
      SELECT 1 AS x
    models/b.sql: FROM smelt.a
  steps:
    - {run: run, exit: 1, says: smelt did not create it, rows: {FROM b: [[0]]}}
    - {run: run -s b --adopt, rows: {FROM b: [[1]]}}
    - {run: run, rows: {FROM b: [[1]]}}

- name: each data test shows its offending values
  files:
    models/parents.sql: SELECT 1 AS id
    models/m.sql: |
      ---
      columns:
        id: {tests: [unique, not_null, {relationships: {to: parents, field: id}}]}
        size: {tests: [{accepted_values: [s, "m'"]}]}
      ---
      FROM (VALUES (1, 's'), (1, 'm'''), (NULL, NULL), (77, 'huge')) AS t(id, size)
    models/below.sql: FROM smelt.m
  steps:
    - run: build
      exit: 1
      says: ["77", huge, 4 failed, skip view below]
    - {run: test -s parents, exit: 1, says: "0 succeeded, 1 failed"}

- name: a test with two parents holds back only what descends from both
  files:
    models/a.sql: SELECT 1 AS id
    models/b.sql: "---\ncolumns: {id: {tests: [{relationships: {to: a, field: id}}]}}\n---\nSELECT 2 AS id"
    models/only_a.sql: FROM smelt.a
    models/only_b.sql: FROM smelt.b
    models/joined.sql: FROM smelt.only_a UNION ALL FROM smelt.only_b
  steps:
    - {run: build, exit: 1, says: [ok view only_a, ok view only_b, skip view joined]}

- name: changed columns are reported against the last deployment
  files:
    models/a.sql: SELECT 1 AS kept, 1 AS widened, 1 AS gone
  steps:
    - {run: run, never: changed, holds: {.smelt/schemas/a.json: '"gone": "INTEGER"'}}
    - write: {models/a.sql: "SELECT 1 AS kept, 1::BIGINT AS widened, 1 AS fresh"}
      run: run
      says: '"widened" INTEGER -> BIGINT, "fresh" added, "gone" removed'
    - {run: run, never: changed}

- name: damaged local files lose nothing
  files:
    models/a.sql: SELECT 1 AS x
  steps:
    - run: run
    - write: {target/run_history.json: '{"version": 1, "targets": {"dev": [{"sta', .smelt/schemas/a.json: '{"version": 1, "targets": 3}'}
      run: run
    - {run: history --format csv, says: ",run,"}

- name: deleting the target folder starts afresh
  files:
    seeds/s.csv: "n\n1\n"
    models/m.sql: FROM smelt.s
  steps:
    - run: run
    - {run: clean, absent: target}
    - {run: run, rows: {FROM m: [[1]]}}

- name: dry-run and compile open no database
  files:
    models/staging/a.sql: SELECT 1 AS x
    models/b.sql: SELECT x FROM smelt.staging.a
  steps:
    - {run: run --dry-run, says: [SELECT x FROM, '"main"."staging_a"'], absent: target/dev.duckdb}
    - {run: compile, holds: {target/compiled/b.sql: '"staging_a"'}, absent: target/dev.duckdb}

- name: a test between a model and its input holds back what is below the model alone
  files:
    models/a.sql: SELECT 1 AS id
    models/b.sql: "---\ncolumns: {id: {tests: [{relationships: {to: a, field: id}}]}}\n---\nSELECT id + 1 AS id FROM smelt.a"
    models/only_a.sql: FROM smelt.a
    models/below_b.sql: FROM smelt.b
  steps:
    - {run: build, exit: 1, says: [ok view only_a, skip view below_b]}
