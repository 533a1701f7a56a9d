- name: references are not looked for in strings, comments or other names
  files:
    models/a.sql: SELECT 1 AS x
    models/b.sql: |
      /* smelt.no /* nested */ smelt.no */ -- smelt.no
      SELECT 'smelt.no '' smelt.no' AS s, E'\' smelt.no' AS e, $t$ $$ smelt.no$t$ AS d, 'x\' AS backslash,
             t.smelt.no AS "smelt.no", x
      FROM smelt.a, (SELECT {'no': 5} AS smelt) AS t; -- the end
  steps:
    - run: build
      rows: {FROM b: [["smelt.no ' smelt.no", "' smelt.no", " $$ smelt.no", 'x\', 5, 1]]}

- name: Spark reads backslashes in strings
  files:
    smelt.yml: |
      targets:
        dev: {type: duckdb}
        big: {type: spark, connect_url: "sc://127.0.0.1:15002", schema: s}
    models/a.sql: "---\ntarget: {big: big}\n---\nSELECT 1 AS x"
    models/b.sql: |
      ---
      target: big
      ---
      SELECT 'it\'s smelt.no', "\" smelt.no", r'\' FROM smelt.a
  steps:
    - {run: ls, says: [main.a, s.b]}
    - {run: compile --target big, holds: {target/compiled/b.sql: "FROM `s`.`a`"}}
    - write: {models/a.sql: "---\ntarget: {prod: bg}\n---\nSELECT 1"}
      run: ls
      exit: 2
      says: ["models/a.sql:2:10", unknown target "prod", unknown target "bg"]

- name: targets on one file must agree on their settings
  files:
    smelt.yml: |
      targets:
        dev: {type: duckdb, settings: {default_order: desc}}
        other: {type: duckdb, database: target/dev.duckdb, schema: s}
    models/a.sql: SELECT 1 AS x
    models/b.sql: "---\ntarget: other\n---\nSELECT 1 AS x"
  steps:
    - {run: run, exit: 2, says: ["smelt.yml:3", differ in the setting "default_order"]}
    - write:
        smelt.yml: |
          targets:
            dev: {type: duckdb, settings: {default_order: desc, timezone: UTC}}
            other: {type: duckdb, database: target/dev.duckdb, schema: s, settings: {default_order: desc}}
      run: run
      rows: {FROM s.b: [[1]]}

- name: the last segment qualifies columns
  files:
    models/raw/users.sql: SELECT 1 AS id, 'raw' AS layer
    models/clean/users.sql: SELECT 1 AS id, 'clean' AS layer
    models/raw/order.sql: "---\nmaterialization: ephemeral\n---\nSELECT 1 AS user_id"
    models/plain.sql: SELECT Users.layer FROM smelt.raw.order, smelt.raw.users WHERE "order".user_id = users.id
    models/aliased.sql: SELECT users.layer, c.layer AS other FROM smelt.raw.users JOIN smelt.clean.users c USING (id)
    models/namesakes.sql: SELECT count(*) AS n FROM smelt.raw.users JOIN smelt.clean.users USING (id)
    models/nested.sql: SELECT (SELECT users.layer FROM (smelt.clean.users CROSS JOIN smelt.raw.order)) AS x
  steps:
    - run: build
      rows: {FROM plain: [[raw]], FROM aliased: [[raw, clean]], FROM namesakes: [[1]], FROM nested: [[clean]]}

- name: ephemeral nodes go into queries of every shape
  files:
    seeds/n.csv: "n\n3\n"
    seeds/n.yml: "materialization: ephemeral"
    models/top.sql: "---\nmaterialization: ephemeral\n---\nWITH t AS (FROM smelt.n) FROM t; -- done"
    models/own.sql: "-- first\nwith t AS (SELECT n + 1 AS n FROM smelt.top) SELECT * FROM t"
    models/recursive.sql: |
      WITH RECURSIVE r(n) AS (FROM smelt.top UNION ALL SELECT n - 1 FROM r WHERE n > 1) SELECT sum(n) FROM r
    models/bracketed.sql: (WITH t AS (FROM smelt.top) FROM t)
  steps:
    - run: build
      rows: {FROM own: [[4]], FROM "recursive": [[6]], FROM bracketed: [[3]]}

- name: sections
  files:
    models/shop/all.sql: "-- Two models.\r\n--- name: one ---\r\nmaterialization: table\r\n---\r\n\
      SELECT '\r\n--- name: in_string ---' AS s\r\n/*\r\n--- name: in_comment ---\r\n*/\r\n\r\n\
      --- name: two ---\r\n---\r\nSELECT count(*) FROM smelt.shop.one\r\n--- name: three ---\r\nFROM smelt.shop.two"
    models/mixed.sql: "SELECT 1 AS x\n--- name: extra ---\ntags: [t]\n---\nSELECT nope\n"
  steps:
    - {run: ls, says: [shop.one model table, shop.two model view, mixed model, extra model], never: [in_, shop.all]}
    - {run: build, exit: 1, says: "models/mixed.sql:5:8", rows: {FROM shop_three: [[1]]}}

- name: a section's name cannot lead out of its folder
  files: {models/a.sql: "--- name: ../../models/a ---\nSELECT 1"}
  steps:
    - {run: compile, exit: 2, says: ["models/a.sql:1:11", hold a slash]}

- name: lines of dashes that are only comments
  files:
    models/a.sql: "---\n-- Title\n---\nSELECT 1 AS x"
    models/b.sql: "---\nSELECT 2 AS x\n---\n"
    models/c.sql: "----------\n/* note */\n\n---\n# only a comment\n---\nSELECT 3 AS x"
  steps:
    - {run: build, rows: {FROM a UNION ALL FROM b UNION ALL FROM c: [[1], [2], [3]]}}

- name: frontmatter beats the models map, which beats the default
  files:
    smelt.yml: |
      default_materialization: table
      targets: {dev: {type: duckdb}}
      models:
        own: {materialization: view, tags: [listed]}
        smelt.x.listed: {materialization: view}
        users: {materialization: ephemeral}
    models/x/own.sql: "---\nmaterialization: ephemeral\ntags: written\n---\nSELECT 1"
    models/x/listed.sql: SELECT 1
    models/users.sql: SELECT 1
    models/x/users.sql: SELECT 1
  steps:
    - run: ls
      says: [x.own model ephemeral, x.listed model view, users model ephemeral models/users.sql, x.users model table]
    - {run: "ls -s tag:listed,tag:written", says: x.own}

- name: unknown references
  files:
    models/staging/orders.sql: SELECT 1
    models/a.sql: "---\ntags: [é]\n---\nSELECT 'é' FROM smelt.staging.ordres"
    models/b.sql: FROM smelt.models.staging.orders
    models/c.sql: FROM smelt.ref('orders')
    models/d.sql: "FROM smelt.\nWHERE true"
    models/below.sql: FROM smelt.a, smelt.b
  steps:
    - run: build
      exit: 2
      says: ["models/a.sql:4:17", unknown reference "smelt.staging.ordres", did you mean "smelt.staging.orders",
             "models/b.sql:1:6", by its address, an address must follow]
      never: below.sql

- name: broken files do not flood their readers
  files:
    models/yaml.sql: "---\ntags: [a\n---\nSELECT 1"
    models/open.sql: "---\nmaterialization: table\nSELECT 1"
    models/key.sql: "---\nmaterialisation: table\n---\nSELECT 1"
    models/bytes.sql: !!binary U0VMRUNUIP8=
    models/below.sql: FROM smelt.yaml, smelt.open, smelt.key, smelt.bytes
  steps:
    - run: ls
      exit: 2
      says: ["models/yaml.sql:", "models/open.sql:1:1", never closes, "models/key.sql:2:1", "models/bytes.sql:1:8"]
      never: below.sql

- name: a name that differs, and files without SQL
  files:
    models/a.sql: "---\nname: other\n---\nSELECT 1"
    models/blank.sql: "-- SELECT 1"
  steps:
    - {run: build, says: ["models/a.sql:2:7", the name "other" is ignored, has no SQL]}
    - {write: {models/b.sql: "---\ntags: [a]\n---\n"}, run: build, exit: 1, says: the model "b" has no SQL}

- name: a model is one whole query
  files:
    models/two.sql: "SELECT 1;\nDROP TABLE x"
    models/quote.sql: "SELECT 'x"
    models/open.sql: "SELECT (1"
    models/shut.sql: "SELECT 1) AS a, (SELECT 2) AS b"
  steps:
    - run: build
      exit: 1
      says: ["two.sql:2:1", a second statement, "quote.sql:1:8", "open.sql:1:8", "shut.sql:1:9", closes nothing]

- name: hooks take references
  files:
    smelt.yml: |
      targets: {dev: {type: duckdb}}
      on_run_start: CREATE TABLE IF NOT EXISTS log (entry TEXT)
      on_run_end: ["INSERT INTO log SELECT 'end ' || count(*) FROM smelt.a"]
    models/z.sql: SELECT 'from z' AS entry
    models/a.sql: |
      ---
      materialization: table
      pre_hook: INSERT INTO log FROM smelt.z
      post_hook:
        - sql: >
            INSERT INTO smelt.a (x)
            VALUES (2)
          transaction: false
      ---
      SELECT 1 AS x
  steps:
    - {run: build, rows: {FROM log: [[from z], [end 2]]}}
    - write: {models/z.sql: "---\npost_hook: >\n  SELECT 1\n  FROM smelt.nope\n---\nSELECT 1"}
      run: ls
      exit: 2
      says: ["models/z.sql:2:12", smelt.nope]

- name: a seed's hook may read a model
  files:
    seeds/s.csv: "x\n1\n"
    seeds/s.yml: "post_hook: INSERT INTO smelt.s FROM smelt.m"
    models/m.sql: SELECT 2 AS x
  steps:
    - {run: build, rows: {FROM s: [[1], [2]]}}

- name: the spellings of an incremental model
  files:
    models/a.sql: "---\nmaterialization: table\nincremental: {enabled: true, event_time_column: t, partition_column: d, granularity: day}\n---\nSELECT 1"
    models/b.sql: "---\nrefresh: incremental\ntimeseries: {partition_column: d, granularity: week}\n---\nSELECT 1"
    models/c.sql: "---\nmaterialization: table\nincremental: {enabled: false, partition_column: d}\n---\nSELECT 1"
  steps:
    - {run: ls, says: [a model incremental, b model incremental, c model table]}
    - write:
        models/a.sql: "---\nmaterialization: view\nrefresh: incremental\n---\nSELECT 1"
        models/b.sql: "---\nincremental: {granularity: days, lookback: -1}\n---\nSELECT 1"
      run: ls
      exit: 2
      says: [must be a table, needs a "partition_column", did you mean "day", count of partitions]

- name: a query takes references and calls
  files:
    models/raw/a.sql: SELECT 2 AS x
    functions/f.sql: smelt.define twice(n) AS (n * 2)
  steps:
    - run: build
    - {run: [query, --format, csv, "SELECT smelt.functions.twice(a.x) AS y FROM smelt.raw.a"], stdout: "y\n4\n"}
    - {run: [query, "FROM smelt.a"], exit: 1, says: did you mean "smelt.raw.a"}

- name: accepted values are not rounded to the column's type
  files:
    models/t.csv: "whole,stars\n2,4.5\n"
    models/t.yml: |
      columns:
        whole: {tests: [{accepted_values: [1.6]}]}
        stars: {tests: [{accepted_values: [4.5, 100]}]}
  steps:
    - run: seed
    - run: test
      exit: 1
      says: [FAIL test accepted_values_t_whole, ok test accepted_values_t_stars]

- name: a model's column that is not nullable is tested, once
  files:
    models/m.sql: |
      ---
      columns:
        a: {nullable: false}
        b: {nullable: false, tests: [not_null]}
        c: {nullable: true}
      ---
      SELECT NULL AS a, 1 AS b, NULL AS c
  steps:
    - run: build
      exit: 1
      says: [FAIL test not_null_m_a, ok test not_null_m_b]
      never: [not_null_m_b_2, not_null_m_c]
