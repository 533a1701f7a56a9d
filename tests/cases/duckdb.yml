- seed: &users {seeds/users.csv: "id,name\n1,Ada\n2,Bo\n"}
  edit: &edit {seeds/users.csv: "id,name\n1,Ada\n3,Cy\n"}
  narrow: &narrow {seeds/users.csv: "id\n1\n"}
  rows: &loaded {FROM users: [[1, Ada], [2, Bo]]}

- name: indexes, the key, comments, defaults and views survive a load
  files: *users
  steps:
    - run: seed
    - sql: |
        ALTER TABLE users ADD PRIMARY KEY (id);
        ALTER TABLE users ALTER name SET DEFAULT 'nobody';
        COMMENT ON TABLE users IS 'it''s people';
        COMMENT ON COLUMN users.name IS 'given';
        CREATE UNIQUE INDEX "by name" ON users (name, lower(name || 'a, ''b'));
        CREATE VIEW names AS SELECT name FROM users
      write: *edit
      run: seed
      rows:
        FROM users WHERE id = 3: [[3, Cy]]
        FROM names: [[Ada], [Cy]]
        SELECT index_name, is_unique FROM duckdb_indexes(): [[by name, true]]
        SELECT comment, has_primary_key FROM duckdb_tables() WHERE table_name = 'users': [["it's people", true]]
        SELECT comment, column_default FROM duckdb_columns() WHERE table_name = 'users' AND column_name = 'name': [[given, "'nobody'"]]

- name: rows that break a unique index fail the load
  files: *users
  steps:
    - run: seed
    - sql: CREATE UNIQUE INDEX one ON users (id)
      write: {seeds/users.csv: "id,name\n1,Ada\n1,Bo\n"}
      run: seed
      exit: 1
      says: ['index "one"']
      rows: *loaded
    - {run: seed --full-refresh, exit: 1, says: ['index "one"'], rows: *loaded}

- name: rows that break a primary key fail the load
  files: *users
  steps:
    - run: seed
    - sql: ALTER TABLE users ADD PRIMARY KEY (id)
      write: {seeds/users.csv: "id,name\n1,Ada\n1,Bo\n"}
      run: seed
      exit: 1
      says: [PRIMARY KEY]
      rows: *loaded

- name: an index on a removed column is named, and only a full refresh drops it
  files: *users
  steps:
    - run: seed
    - sql: CREATE INDEX by_name ON users (name); COMMENT ON COLUMN users.name IS 'gone'
      write: *narrow
      run: seed
      exit: 1
      says: ['index "by_name"', --full-refresh]
      rows: *loaded
    - {run: seed --full-refresh, says: ['dropped index "by_name"'], rows: {FROM users: [[1]]}}

- name: an adopted table's check is not lost in silence
  files: *users
  steps:
    - sql: CREATE TABLE users (id INTEGER CHECK (id > 0), name TEXT)
      run: seed --adopt
      exit: 1
      says: [CHECK]
    - {run: seed --adopt --full-refresh, says: [dropped constraint CHECK], rows: *loaded}

- name: someone else's view holds on to its column, and smelt's own does not
  files: {<<: *users, models/own.sql: SELECT name FROM smelt.users}
  steps:
    - run: build
    - sql: CREATE SCHEMA app; CREATE VIEW app.names AS SELECT name FROM main.users
      write: {<<: *narrow, models/own.sql: SELECT id FROM smelt.users}
      run: build
      exit: 1
      says: ['view "app.names" does not fit']
      rows: *loaded
    - {sql: DROP VIEW app.names, run: build, rows: {FROM own: [[1]]}}

- name: a hook may make its index at every build
  files:
    models/m.sql: |
      ---
      materialization: table
      post_hook: [ALTER TABLE m RENAME x TO y, CREATE INDEX hooked ON m (y)]
      ---
      SELECT 1 AS x
  steps:
    - run: build
    - sql: CREATE UNIQUE INDEX by_hand ON m (y)
      run: build
      rows: {SELECT index_name FROM duckdb_indexes() ORDER BY 1: [[by_hand], [hooked]]}
    - write:
        models/m.sql: "---\nmaterialization: table\npost_hook: CREATE INDEX renamed ON m (y)\n---\nSELECT 1 AS y"
      run: build
      rows: {SELECT index_name FROM duckdb_indexes() ORDER BY 1: [[by_hand], [renamed]]}

- name: a table becomes a view and back, with its comment
  files: {models/m.sql: &table "---\nmaterialization: table\n---\nSELECT 1 AS x"}
  steps:
    - run: build
    - sql: COMMENT ON TABLE m IS 'kept'; COMMENT ON COLUMN m.x IS 'too'
      write: {models/m.sql: SELECT 2 AS x}
      run: build
      rows: {"SELECT comment FROM duckdb_views() WHERE NOT internal": [[kept]]}
    - {write: {models/m.sql: "---\nmaterialization: table\n---\nSELECT error('no') AS x"}, run: build, exit: 1, rows: {FROM m: [[2]]}}
    - write: {models/m.sql: *table}
      run: build
      rows: {"SELECT comment FROM duckdb_columns() WHERE table_name = 'm'": [[too]]}

- name: a load leaves nothing behind, and shows nothing to models
  files:
    <<: *users
    models/seen.sql: |
      ---
      materialization: table
      ---
      SELECT table_name FROM information_schema.tables, (SELECT count(*) FROM smelt.users) ORDER BY 1
  steps:
    - run: build
      rows:
        FROM seen WHERE table_name <> 'seen': [[_smelt_state], [users]]
        FROM duckdb_views() WHERE NOT internal: []
      absent: [target/dev.duckdb.wal]

- name: errors point past text that is not ASCII
  files:
    models/parser.sql: SELECT 'ééé' AS a b c
    models/binder.sql: SELECT 'ééé' AS a, nope FROM range(1) t(nop)
  steps:
    - run: build
      exit: 1
      says: ["parser.sql:1:19", "binder.sql:1:20", 'candidate bindings: "nop"']
      never: [exception_type]

- name: every type prints as DuckDB prints it
  steps:
    - run:
        - query
        - --format=json
        - >-
          SET TimeZone = 'Asia/Tokyo'; SELECT [1, NULL] AS l, {'a': 'b c'} AS s, 'x'::ENUM('x') AS e,
          INTERVAL 36 HOUR AS i, '\xFF'::BLOB AS b, TIMESTAMPTZ '2025-01-01 00:00:00Z' AS t,
          'a' || chr(0) || 'b' AS z, NULL::DATE AS n
      json:
        - {l: "[1, NULL]", s: "{'a': b c}", e: x, i: "36:00:00", b: '\xFF', t: "2025-01-01 09:00:00+09", z: "a\0b", n: null}

- name: an error late in a long result is an error
  steps:
    - run: [query, --format=csv, "SELECT if(i = 300000, error('late'), '') FROM range(300001) t(i)"]
      exit: 1
      says: [late]

- name: an index that a hook has just made survives
  files: *users
  steps:
    - run: seed
    - write:
        smelt.yml: |
          name: shop
          paths: [seeds]
          on_run_start: CREATE INDEX early ON users (id)
          targets: {dev: {type: duckdb, database: target/dev.duckdb, schema: main}}
      run: seed
      rows: {SELECT index_name FROM duckdb_indexes(): [[early]]}

- name: a view that was broken already is no obstacle
  files: {<<: *users, users.txt: "x\n1\n"}
  steps:
    - run: seed
    - run: [query, "CREATE VIEW v AS FROM read_csv('users.txt'); COMMENT ON TABLE users IS 'c'"]
    - {write: {<<: *narrow, users.txt: null}, run: seed, rows: {FROM users: [[1]]}}

- name: a model's indexes follow its config, and any other stays
  kind: dbt
  files:
    models/m.sql: "{{ config(materialized='table', indexes=[{'columns': ['a'], 'unique': true}]) }} SELECT 1 AS a, 2 AS b"
  steps:
    - run: run
    - {run: run, rows: {SELECT is_unique FROM duckdb_indexes(): [[true]]}}
    - sql: CREATE INDEX by_hand ON m (b)
      write: {models/m.sql: "{{ config(materialized='table') }} SELECT 1 AS a, 2 AS b UNION ALL SELECT 1, 3"}
      run: run
      rows: {SELECT index_name FROM duckdb_indexes(): [[by_hand]]}
