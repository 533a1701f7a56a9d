# `smelt table` and `smelt validate`.
- files: &shop
    seeds/raw/users.csv: "id,name,zip,joined\n1,Ann,02134,2025-01-01\n"
    seeds/raw/users.yml: "description: People"
    models/visits.yml: "columns: [{name: user_id, type: INTEGER}, {name: url, type: TEXT}]"
    models/opaque.yml: "description: Nothing is declared"
  postgres: &postgres |
    name: shop
    paths: [models, seeds]
    targets:
      dev: {type: postgres, host: 127.0.0.1, port: 1, schema: public}

- name: table shows seeds, sources and models, and makes no database
  files:
    <<: *shop
    models/e.sql: "---\nmaterialization: ephemeral\n---\nSELECT id, [name] AS l FROM smelt.raw.users"
    models/m.sql: SELECT e.*, id, {'a':1} AS s FROM smelt.e
  steps:
    - run: table users
      says: [id INTEGER, zip VARCHAR, "02134", joined DATE]
    - run: table smelt.visits --format json
      json: [{name: user_id, type: INTEGER}, {name: url, type: VARCHAR}]
    - run: table m --format csv
      stdout: "name,type\nid,INTEGER\nl,VARCHAR[]\nid_1,INTEGER\ns,STRUCT(a INTEGER)\n"
      absent: [target]
    - run: table userz
      exit: 2
      says: [users]

- name: table says why columns are not known
  files:
    <<: *shop
    models/bad.sql: SELECT nope FROM smelt.raw.users
    models/below.sql: FROM smelt.bad
    models/named.sql: SELECT a, b AS c FROM smelt.opaque
  steps:
    - run: table below
      exit: 1
      says: ["models/bad.sql:1:8"]
    - run: table opaque
      exit: 1
      says: [declares no columns]
    - run: table named
      says: [a UNKNOWN c UNKNOWN, 'the columns of "opaque" are not known']

- name: an error is reported once and does not flood what is below
  files:
    <<: *shop
    models/a.sql: SELECT nmae FROM smelt.raw.users
    models/b.sql: SELECT nmae, other FROM smelt.a
    models/c.sql: SELECT joined + joined FROM smelt.raw.users
  steps:
    - run: validate
      exit: 1
      says: ["models/a.sql:1:8: error", "models/c.sql:1:15: error", 2 errors]
      never: [models/b.sql]
      absent: [target]
    - write: {models/a.sql: FROM smelt.nowhere, models/c.sql: null}
      run: validate
      exit: 2
      says: [1 error]

- name: an unpinned seed is a warning
  files: {seeds/s.csv: "a\n1\n"}
  steps:
    - run: validate --format json
      json:
        - {severity: warning, path: seeds/s.csv, line: null, column: null, hint: "run: smelt pin s",
           message: Seed schema is inferred and may drift if the CSV changes — pin it}
    - {run: validate --warn-error, exit: 1}
    - run: pin
    - run: validate --warn-error

- name: a test of a column that is not there
  files:
    models/m.sql: "---\ncolumns: [{name: y, tests: [not_null]}]\n---\nSELECT 1 AS x"
  steps:
    - {run: validate, exit: 1, says: ["models/m.sql:2:", '"y" not found']}

- name: what cannot be known is not an error
  files:
    <<: *shop
    models/of_opaque.sql: SELECT anything FROM smelt.opaque
    models/pivoted.sql: PIVOT smelt.raw.users ON name USING count(*)
    models/below_pivot.sql: SELECT Ann FROM smelt.pivoted
    models/reader.sql: FROM read_csv('seeds/raw/users.csv')
    models/by_path.sql: FROM 'seeds/raw/users.csv'
    models/direct.sql: SELECT nope FROM main.raw_users
    models/attached.sql: FROM other.main.t
    models/spatial.sql: SELECT st_point(1, 2)
    models/lib.sql: "smelt.extern mine(x) -> Expr<Text>"
    models/external.sql: SELECT smelt.mine(1)
    models/odd.yml: "columns: [{name: a, type: NOT_A_TYPE}]"
    models/of_odd.sql: FROM smelt.odd
  steps:
    - run: validate --warn-error --verbose
      says: [0 errors, 11 not checked, PIVOT, reads a file, names a table, needs an extension,
             smelt.extern, cannot stand in]
    - write: {models/of_opaque.sql: SELECT FROM FROM smelt.opaque}
      run: validate
      exit: 1
      says: [syntax error]

- name: whatever builds has no error
  files:
    models/v.sql: SELECT NULL AS n, [] AS l, 1 AS i, 'a'::ENUM('a', 'b') AS e, {'a b':1} AS s
    models/e.sql: "---\nmaterialization: ephemeral\n---\nFROM smelt.v"
    models/nulls.sql: SELECT upper(n), list_concat(l, [current_date]), s."a b", enum_range(e) FROM smelt.e x
    models/qualified.sql: SELECT main.v.i FROM smelt.v
    models/unnamed.sql: SELECT count(*), max(i) AS I, min(i) AS i FROM smelt.v
    models/named.sql: SELECT "count_star()", i_1 FROM smelt.unnamed
    models/variable.sql: |
      ---
      materialization: table
      pre_hook: SET VARIABLE c = 'i'
      ---
      SELECT COLUMNS(getvariable('c')) FROM smelt.v
  steps:
    - run: build
    - {run: validate, says: [0 errors, 2 not checked]}
    - write: {models/wrong.sql: SELECT upper(i) FROM smelt.e}
      run: validate
      exit: 1

- name: a hook may make functions and columns
  files:
    models/a.sql: SELECT made(1) AS x
    models/b.sql: "---\npost_hook: ALTER TABLE main.b ADD COLUMN y INT\n---\nSELECT 1 AS x"
    models/c.sql: SELECT y FROM smelt.b
    models/d.sql: SELECT x FROM smelt.b
  steps:
    - {run: validate, says: [2 not checked]}
    - write: {models/e.sql: SELECT y FROM smelt.d}
      run: validate
      exit: 1
      says: [models/e.sql, 1 error]
    - write: {models/b.sql: SELECT 1 AS x, models/c.sql: null, models/e.sql: null}
      run: validate
      exit: 1
      says: [models/a.sql, made]

- name: on PostgreSQL a seed's column must be named in its own case
  files:
    smelt.yml: *postgres
    seeds/s.csv: "Price,Date,id\n1,2025-01-01,2\n"
    models/a.sql: SELECT "Price", ID, "Date"::date AS day FROM smelt.s
    models/b.sql: WITH q AS (SELECT "Price" AS price FROM smelt.s) SELECT price FROM q
    models/c.sql: SELECT 1 AS Total, "Price" price FROM smelt.s ORDER BY price
    models/d.sql: SELECT total, c.price FROM smelt.c c, smelt.s
  steps:
    - {run: validate, says: 0 errors}
    - write: {models/e.sql: SELECT Price FROM smelt.s, models/f.sql: SELECT t."ID" FROM smelt.s t}
      run: validate
      exit: 1
      says: ["models/e.sql:1:8", write "Price", "models/f.sql:1:10", 2 errors]

- name: for another engine only an unknown column is an error
  files:
    <<: *shop
    smelt.yml: *postgres
    models/a.sql: SELECT to_char(joined, 'YYYY') AS y FROM smelt.raw.users
    models/b.sql: SELECT ctid FROM smelt.raw.users
    models/c.sql: SELECT count(*) FROM smelt.raw.users
    models/d.sql: SELECT count FROM smelt.c
    models/e.sql: SELECT * FROM (VALUES (1)) v
    models/f.sql: SELECT column1 FROM smelt.e
    models/g.sql: SELECT g.g FROM generate_series(1, 3) g
    models/h.sql: SELECT count(*) FROM smelt.raw.users ORDER BY count
    models/i.sql: WITH q AS (SELECT joined::text FROM smelt.raw.users) SELECT q.joined FROM q
    models/j.sql: SELECT joined FROM (SELECT CAST(joined AS text) FROM smelt.raw.users) q
    models/k.sql: SELECT btrim FROM (SELECT trim(name) FROM smelt.raw.users) q
    models/l.sql: WITH q AS (SELECT name COLLATE "C" FROM smelt.raw.users) SELECT name FROM q
    models/m.sql: SELECT q.id FROM (SELECT (u).id FROM smelt.raw.users u) q
  steps:
    - {run: validate, says: [0 errors, another engine]}
    - write: {models/a.sql: "WITH q AS (SELECT *, 1 AS n FROM smelt.raw.users) SELECT nmae, (SELECT max(n) FROM q) FROM q"}
      run: validate
      exit: 1
      says: [nmae, 1 error]

- name: annotations are checked at each call
  files:
    <<: *shop
    models/lib.sql: |
      smelt.define half(x: Expr<Numeric>) -> Expr<Double> AS (x / 2)
      smelt.define later(day: Expr<Date>, n: Expr<Integer> = 1) AS (day + INTERVAL n DAY)
      smelt.define same(x) -> Expr<Text> AS (x)
      smelt.define since(t: TableExpr<{joined: Date}>, day: Expr<Date>) -> TableExpr AS (
        SELECT * FROM t WHERE joined >= day)
    models/m.sql: |
      SELECT smelt.half(smelt.half(id)), smelt.half(NULL), smelt.later('2025-01-01'::DATE, 2),
        smelt.same(name), smelt.half(sum(id))
      FROM smelt.since(smelt.raw.users, '2025-01-01') GROUP BY ALL
  steps:
    - {run: validate, never: [models/]}
    - write:
        models/m.sql: |
          SELECT smelt.half(zip), smelt.half('1'),
            smelt.later(joined, 1.5), smelt.same(id) FROM smelt.raw.users
        models/n.sql: FROM smelt.since(smelt.visits, current_date)
        models/o.sql: WITH c AS (SELECT 'x' AS joined) FROM smelt.since(c, current_date)
      run: validate
      exit: 1
      says:
        - 'm.sql:1:19: error: the argument "x" is VARCHAR, not Numeric'
        - 'm.sql:1:36: error: the argument "x" is VARCHAR, not Numeric'
        - 'm.sql:2:23: error: the argument "n" is DECIMAL(2,1), not Integer'
        - 'm.sql:2:29: error: the result is INTEGER, not Text'
        - 'n.sql:1:18: error: the argument "t" has no column "joined"'
        - 'column "joined" of the argument "t" is VARCHAR, not Date'
        - 6 errors

- name: a function is checked once, where it is defined
  files:
    models/lib.sql: |
      smelt.define a(x: Expr<Integer>) -> Expr<Boolean> AS (x + 1)
      smelt.define b(x: Expr<Date>) AS (upper(x))
      smelt.define c(x) AS (x +)
      smelt.define d(t: TableExpr<{n: Integer}>) -> TableExpr<{n: Text}> AS (SELECT n FROM t)
      smelt.define fine(t: TableExpr<{n: Integer}>) -> TableExpr<{more: Text}> AS (FROM t)
    models/m.sql: SELECT smelt.a(1), smelt.b(current_date), smelt.c(1)
  steps:
    - run: validate
      exit: 1
      says: ["lib.sql:1:", "INTEGER, not Boolean", "lib.sql:2:", "lib.sql:3:", "lib.sql:4:", 4 errors]
      never: [models/m.sql]

- name: a parameter may stand wherever its argument could
  files:
    models/lib.sql: |
      smelt.define first(t, n = 1) AS (SELECT * FROM t LIMIT n)
      smelt.define passed_on(t) AS (FROM smelt.first(t, 2))
      smelt.define sampled(t: TableExpr, n: Expr<Integer>) AS (FROM t USING SAMPLE n ROWS)
      smelt.define loosely(t, n) AS (FROM t USING SAMPLE n ROWS)
      smelt.define field(s, wide: Expr<UInteger>, any: Expr<Any>) AS (s.field)
  steps:
    - run: validate --warn-error
    - write: {models/slip.sql: "smelt.define slip(x: Expr<Numric>) AS (x)"}
      run: validate
      says: ['"Numric" is no known type', 'did you mean "Numeric"']

- name: dbt sources may have more columns than they declare
  kind: dbt
  files:
    seeds/users.csv: "id,name\n1,Ann\n"
    models/sources.yml: |
      sources:
        - name: web
          schema: main
          tables:
            - {name: visits, columns: [{name: id, data_type: integer}, {name: url}]}
            - {name: users}
    models/passed_on.sql: select * from {{ source('web', 'visits') }}
    models/undeclared.sql: select other from {{ ref('passed_on') }}
    models/narrow.sql: select visits.id from {{ source('web', 'visits') }}
    models/of_seed.sql: select name from {{ source('web', 'users') }}
    models/asks.sql: "{% if execute %}select {{ run_query('select 1')[0][0] }}{% endif %}"
    models/grows.sql: |
      {{ config(materialized='incremental') }}
      select id from {{ ref('users') }}
      {% if is_incremental() %} where id > (select max(id) from {{ this }}) {% endif %}
    snapshots/kept.sql: |
      {% snapshot kept %}{{ config(unique_key='id', strategy='check', check_cols='all') }}
      select * from {{ ref('users') }}{% endsnapshot %}
    models/current.sql: select name from {{ ref('kept') }} where dbt_valid_to is null
  steps:
    - {run: validate --warn-error, says: [0 errors, 2 not checked], absent: [target/dev.duckdb]}
    - {run: table of_seed, says: [name VARCHAR]}
    - write: {models/wrong.sql: "select url from {{ ref('narrow') }}"}
      run: validate
      exit: 1
      says: ["models/wrong.sql:1:8", 1 error]

- name: validate holds a model to its declared columns
  files:
    models/m.sql: |
      ---
      columns: {a: DATE, b: INTEGER, c: TEXT}
      ---
      SELECT 1 AS a, count(*) AS b
  steps:
    - run: validate
      says: ['column "a" is INTEGER, not DATE', 'no column "c"', 2 warnings]
