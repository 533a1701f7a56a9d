# The published layouts and snippets of the smelt format, and what is refused.
- name: seeds beside models, under the default paths
  files:
    smelt.yml: "targets: {dev: {type: duckdb, database: target/dev.duckdb}}"
    models/orders_summary.sql: |
      -- models/orders_summary.sql
      SELECT
        order_date,
        COUNT(*) AS order_count,
        SUM(amount) AS total_amount
      FROM smelt.raw_orders
      GROUP BY 1
    models/raw_orders.csv: &orders |
      order_id,customer_id,order_date,amount,event_ts
      1,1,2025-01-01,29.99,2025-01-10T08:00:00
      2,2,2025-01-01,100.00,2025-01-10T09:00:00
    models/raw/users.csv: &users |
      user_id,user_name,signup_date
      1,Alice,2025-01-01
      2,Bob,2025-01-02
      3,Charlie,2025-01-03
      4,Diana,2025-01-04
      5,Eve,2025-01-05
    models/raw/transactions.csv: "id\n1\n"
  steps:
    - run: build
      never: warning
      rows:
        FROM main.orders_summary: [["2025-01-01", 2, "129.99"]]
        SELECT count(*) FROM main.raw_users: [[5]]
        FROM main.raw_transactions: [[1]]
    - run: table raw_orders
      says: [order_date, DATE, "DECIMAL(5,2)"]

- name: a folder of seeds, and selecting them
  files:
    smelt.yml: &full_config |
      name: my-project
      version: 1

      paths:
        - models
        - seeds

      targets:
        dev:
          type: duckdb
          database: target/dev.duckdb
          schema: main
        prod:
          type: spark
          connect_url: sc://127.0.0.1:15002
          catalog: spark_catalog
          schema: analytics

      default_materialization: view
    seeds/raw_orders.csv: *orders
    seeds/raw/users.csv: *users
    seeds/lookup/regions.csv: "id\n1\n"
    seeds/raw/country_codes.csv: "code\nNZ\n"
    seeds/lookups/status_mapping.csv: "id\n1\n"
    models/countries.sql: SELECT * FROM smelt.raw.country_codes
  steps:
    - {run: seed --select users, says: raw.users, never: raw_orders}
    - {run: seed --select raw.users, says: raw.users, never: raw_orders}
    - {run: seed --show-results, says: Charlie}
    - run: seed --target dev
      rows:
        SELECT table_name FROM duckdb_tables() WHERE table_name <> '_smelt_state' ORDER BY 1:
          [[lookup_regions], [lookups_status_mapping], [raw_country_codes], [raw_orders], [raw_users]]
    - run: run
      rows: {"SELECT view_name FROM duckdb_views() WHERE NOT internal": [[countries]]}
    - {run: ls --target prod, says: analytics.raw_users}
    - run: compile --target prod
      holds: {target/compiled/countries.sql: "`spark_catalog`.`analytics`.`raw_country_codes`"}

- name: joining seeds, with a comment above the frontmatter
  files:
    seeds/raw_orders.csv: *orders
    seeds/raw_customers.csv: "customer_id,name,country\n1,Ann,NZ\n"
    models/stg_orders.sql: |
      -- models/stg_orders.sql
      ---
      name: stg_orders
      materialization: table
      ---
      SELECT
        o.order_id,
        o.order_date,
        o.amount,
        c.name AS customer_name,
        c.country
      FROM smelt.raw_orders o
      LEFT JOIN smelt.raw_customers c ON o.customer_id = c.customer_id
    models/casts.sql: |
      SELECT
        CAST(amount AS DOUBLE) AS amount,        -- inferred DECIMAL(p,s) → DOUBLE
        CAST(order_id AS INTEGER) AS order_id,   -- inferred INTEGER, but explicit is safer
        CAST(event_ts AS TIMESTAMPTZ) AS event_ts,
      FROM smelt.raw_orders
    models/total.sql: SELECT CAST(COALESCE(SUM(amount), 0.0) AS DOUBLE) AS total FROM smelt.stg_orders
  steps:
    - run: build
      never: warning
      rows:
        SELECT order_id, customer_name FROM stg_orders ORDER BY 1: [[1, Ann], [2, null]]
        SELECT table_type FROM information_schema.tables WHERE table_name = 'stg_orders': [[BASE TABLE]]
        FROM total: [["129.99"]]
      columns: {casts: {amount: DOUBLE, order_id: INTEGER, event_ts: TIMESTAMP WITH TIME ZONE}}

- name: kinds go by content, and addresses by path
  files:
    smelt.yml: |
      paths: ["models", test_data]
      targets: {dev: {type: duckdb, database: target/dev.duckdb}}
    models/staging/orders.sql: SELECT 1 AS order_id, 7 AS customer_id, 5 AS amount, 'completed' AS status
    models/marts/customers.sql: |
      ---
      materialization: table
      tags:
        - finance
        - daily
      ---
      SELECT
          order_id,
          customer_id,
          amount
      FROM smelt.staging.orders
      WHERE status = 'completed'
    models/data/users.csv: "user_id,email,signup_date\n1,007,2025-01-01\n"
    models/data/users.yml: |
      columns:
        - name: user_id
          type: INTEGER
        - name: email
          type: TEXT
        - name: signup_date
          type: DATE
    models/data/lookup/regions.csv: "id\n1\n"
    models/external/api/orders.yml: ""
    models/seeds/double.sql: smelt.define double(x) AS (2 * x)
    models/notes.md: not part of the project
    test_data/check.sql: "smelt.test doubles AS (SELECT smelt.seeds.double(2) AS x) EXPECT ({x: 4})"
  steps:
    - run: ls
      says:
        - data.lookup.regions seed table main.data_lookup_regions
        - data.users seed table main.data_users
        - external.api.orders source main.external_api_orders
        - staging.orders model view main.staging_orders
        - marts.customers model table main.marts_customers
        - seeds.double function
        - doubles unit_test
      never: notes
    - {run: "ls -s tag:finance,tag:daily", says: marts.customers, never: staging}
    - run: build
      rows: {FROM marts_customers: [[1, 7, 5]], FROM data_users: [[1, "007", "2025-01-01"]]}

- name: sources
  files:
    models/sources/raw/page_views.yml: |
      # models/sources/raw/page_views.yml
      description: Raw page view events
      columns:
        - name: user_id
          type: INTEGER
        - name: url
          type: VARCHAR
        - name: viewed_at
          type: TIMESTAMP
    models/sources/crm.yaml: |
      name: app."Customer List"
      columns: {id: {type: INTEGER, tests: [unique]}, city: TEXT}
    models/views.sql: |
      SELECT page_views.url, crm.city
      FROM smelt.sources.raw.page_views JOIN smelt.sources.crm ON crm.id = page_views.user_id
  steps:
    - {run: table sources.raw.page_views, says: [viewed_at TIMESTAMP]}
    - write: {target/.keep: ""}
      sql: |
        CREATE TABLE sources_raw_page_views AS SELECT 1 AS user_id, '/a' AS url;
        CREATE SCHEMA app; CREATE TABLE app."Customer List" AS SELECT 1 AS id, 'Oslo' AS city
      run: build
      says: unique_sources_crm_id
      rows: {FROM views: [[/a, Oslo]]}

- name: two files with one address
  files:
    smelt.yml: |
      paths: ["models", "fixtures"]
      targets: {dev: {type: duckdb}}
    models/users.csv: "id\n1\n"
    fixtures/users.csv: "id\n2\n"
  steps:
    - {run: build, exit: 2, says: [duplicate address "smelt.users", models/users.csv, fixtures/users.csv]}

- name: two addresses with one table
  files: {models/a/b_c.sql: SELECT 1, seeds/A_b/c.csv: "x\n1\n"}
  steps:
    - {run: ls, exit: 2, says: [models/a/b_c.sql, seeds/A_b/c.csv]}

- name: a model may not overwrite a source or smelt's state
  files: {models/users.sql: SELECT 1, models/app.yml: "name: main.users", models/_smelt/state.sql: SELECT 1}
  steps:
    - {run: build, exit: 2, says: [would overwrite, models/app.yml, is smelt's own]}

- name: an aggregate sources file
  files: {sources.yml: "sources: []", models/a.sql: SELECT 1}
  steps:
    - {run: build, exit: 2, says: [sources.yml, no longer supported, split each table]}
    - write: {sources.yml: null, models/sources.yml: "version: 2\nsources: []"}
      run: build
      exit: 2
      says: ["models/sources.yml:2:1", split each table]

- name: overlapping and untidy paths read each file once
  files:
    smelt.yml: |
      paths: [./models/, models, models/inner, .]
      targets: {dev: {type: duckdb}}
    models/inner/a.sql: SELECT 1 AS x
    other/b.SQL: FROM smelt.inner.a
    target/compiled/stale.sql: FROM smelt.gone
  steps:
    - {run: build, rows: {FROM other_b: [[1]]}}

- name: names that need quotes
  files:
    seeds/my data/it's "x".csv: "id\n1\n"
    models/2024/01_first.sql: SELECT "it's ""x""".id FROM smelt."my data"."it's ""x"""
    models/größe.sql: FROM smelt.2024.01_first UNION ALL FROM smelt."2024"."01_first"
    models/last.sql: FROM smelt.größe
  steps:
    - {run: build, rows: {FROM last: [[1], [1]]}}
    - {write: {models/bad.sql: 'FROM smelt."my data".x'}, run: ls, exit: 2, says: unknown reference}

- name: variables
  files:
    smelt.yml: |
      name: ${NAME}
      targets:
        dev: {type: duckdb, database: "target/${FILE}.duckdb", schema: "${SCHEMA}", threads: "${N}"}
        prod: {type: postgres, host: "${NEVER_SET}"}
      models:
        a: {post_hook: "CREATE TABLE note AS SELECT '$${NAME} ${NAME}' AS text"}
    models/a.sql: SELECT '${NAME}' AS x
  steps:
    - run: build
      env: &variables {NAME: shop, FILE: dev, SCHEMA: mart, N: "1"}
      rows: {FROM mart.a: [["${NAME}"]], SELECT * FROM note: [["${NAME} shop"]]}
    - {run: build --target prod, env: *variables, exit: 2, says: ["smelt.yml:4:32", NEVER_SET]}
    - {run: ls --target prod, env: *variables}
    - {run: ls, env: {NAME: shop, FILE: dev, N: "1"}, exit: 2, says: '"SCHEMA" is not set'}

- name: secrets stay out of errors about the file that holds them
  files:
    smelt.yml: |
      targets:
        dev: {type: postgres, host: 127.0.0.1, pasword: hunter2hunter2, url: "postgres://u:sesame-open@127.0.0.1/d"}
  steps:
    - {run: ls, exit: 2, says: did you mean "password", never: [hunter2, sesame]}
    - write: {smelt.yml: "targets:\n  dev: {password: hunter2hunter2: ]"}
      run: ls
      exit: 2
      says: "smelt.yml:2:"
      never: hunter2

- name: choosing a target
  files:
    smelt.yml: "targets: {local: {type: duckdb}}"
    models/a.sql: SELECT 1 AS x
  steps:
    - {run: build --database target/dev.duckdb, rows: {FROM a: [[1]]}, absent: target/local.duckdb}
    - {run: ls --target lcoal, exit: 2, says: [unknown target "lcoal", local]}
    - write: {smelt.yml: "targets: {one: {type: duckdb}, two: {type: duckdb, schema: s}, odd: {type: other}}"}
      run: ls
      exit: 2
      says: [--target, "one, two"]
    - {run: ls --target two, says: s.a}
    - {run: ls --target odd, exit: 2, says: "duckdb, postgres, spark"}
    - {write: {smelt.yml: ""}, run: ls, exit: 2, says: no targets}

- name: every mistake in the configuration is shown at its place
  files:
    smelt.yml: |
      version: 2
      path: [models]
      default_materialization: tabel
      targets:
        dev: {type: duckdb, shema: x}
      models:
        ordrs: {tags: [a]}
        users: {materialisation: table}
    models/orders.sql: SELECT 1
    models/a/users.sql: SELECT 1
    models/b/users.sql: SELECT 1
  steps:
    - run: ls
      exit: 2
      says: ["smelt.yml:1:10", "smelt.yml:2:1", did you mean "paths", "smelt.yml:3:26", did you mean "table",
             "smelt.yml:5:23", did you mean "schema", "smelt.yml:7:3", did you mean "smelt.orders",
             did you mean "materialization", '"users" could mean "a.users" or "b.users"']

- name: a broken sidecar fails its seed alone
  files:
    seeds/good.csv: "x\n1\n"
    seeds/typo.csv: "x\n1\n"
    seeds/typo.yml: "delimeter: ';'"
    seeds/torn.csv: "x\n1\n"
    seeds/torn.yml: "columns: ["
    seeds/twice.csv: "x\n1\n"
    seeds/twice.yml: "columns: [x, X]"
    models/reader.sql: FROM smelt.typo
  steps:
    - run: build
      exit: 1
      says: ["seeds/typo.yml:1:1", did you mean "delimiter", seeds/torn.yml, listed twice, skip view reader]
      rows: {FROM good: [[1]]}

- name: data tests in each spelling
  files:
    seeds/codes.csv: "id,code\n1,007\n2,NO\n"
    seeds/codes.yml: |
      columns:
        - {name: id, tests: [not_null, unique]}
        - {name: code, tests: [{accepted_values: [007, NO]}]}
    models/uses.sql: |
      ---
      columns:
        code id:
          tests:
            - relationships: {to: smelt.codes, field: id}
            - accepted_values: {values: [1, 2, 3]}
        code_id: {tests: {not_null: true, unique: false}}
        code.id: {tests: not_null}
      ---
      SELECT 3 AS "code id", 1 AS code_id, 1 AS "code.id"
  steps:
    - run: build
      exit: 1
      says: [ok test not_null_codes_id, ok test accepted_values_codes_code, ok test accepted_values_uses_code_id,
             ok test not_null_uses_code_id_2, FAIL test relationships_uses_code_id]
      never: unique_uses
    - write:
        models/uses.sql: |
          ---
          columns: {x: {tests: [not_nul, accepted_values, {relationships: {to: cods, field: id}}]}}
          ---
          SELECT 1 AS x
      run: ls
      exit: 2
      says: ["models/uses.sql:2:23", did you mean "not_null", needs a list of values, did you mean "smelt.codes"]

- name: another planner's keys load, unless they ask for other results
  files:
    smelt.yml: "{targets: {dev: {type: duckdb}}, probes: {cadence: per_run}, models: {m: {merge_key: [id]}}}"
    models/s.yml: "{unique_key: id, mutation_profile: append_only, columns: {id: INTEGER}}"
    models/f.sql: "---\ndeterministic: true\n---\nsmelt.define first_day() AS (DATE '2025-03-01')"
    models/m.sql: |
      ---
      refresh: incremental
      grain: partition
      timeseries: {partition_column: day, granularity: week, week_start: monday}
      ---
      SELECT smelt.first_day() AS day
  steps:
    - run: build
      never: [warning]
    - write:
        models/m.sql: "---\ngrain: key\nunique_key: id\ntimeseries: {week_start: sunday}\n---\nSELECT 1"
      run: build
      exit: 2
      says: ["m.sql:2:8", "m.sql:3:1", "m.sql:4:26"]

- name: a check fails on the rows of its query, and holds back what is downstream
  files:
    models/a.sql: SELECT -7 AS amount
    models/b.sql: FROM smelt.a
    models/checks.sql: smelt.check positive AS (FROM smelt.a WHERE amount < 0)
  steps:
    - run: build
      exit: 1
      says: [FAIL test positive, "-7", skip view b]
    - write:
        models/checks.sql: "---\nseverity: warn\n---\nsmelt.check positive AS (FROM smelt.a WHERE amount < 0)"
      run: build
      says: [ok view b]

- name: views work when the file has another name
  files:
    models/t.csv: "id\n7\n"
    models/v.sql: FROM smelt.t
  steps:
    - run: build --database old.duckdb
    - run: [query, "ATTACH 'old.duckdb' AS kept; FROM kept.v", --format, csv]
      stdout: "id\n7\n"

- name: a schema may have the name of its database
  files:
    smelt.yml: "targets: {dev: {type: duckdb, schema: dev}}"
    models/t.csv: "id\n7\n"
    models/v.sql: FROM smelt.t
  steps:
    - run: build
      rows: {FROM dev.dev.v: [[7]]}

- name: hints for a name with dashes and for a model's YAML file
  files:
    models/top-ten.sql: SELECT 1
    models/top-ten.yml: "columns: {id: INTEGER}"
    models/v.sql: FROM smelt.top-ten
  steps:
    - run: ls
      exit: 2
      says: ['smelt."top-ten"', go in its frontmatter]

- name: what only the other implementation has is refused with what takes its place
  files:
    smelt.yml: "state: {mode: intervals}\ntargets: {dev: {type: duckdb}}"
    models/visits.yml: "retention: 90 days\nwatermark: {complete_through: at}"
    models/a.sql: SELECT 1 AS x
    functions/f.sql: smelt.define f(x) AS (x)
  steps:
    - run: ls
    - {write: {models/b.sql: "---\ngenerates: models\n---\nSELECT 1"}, run: ls, exit: 2, says: no meta-language}
    - {write: {models/b.sql: "SELECT smelt.config.var('a')"}, run: ls, exit: 2, says: no meta-language}
    - {write: {models/b.sql: "---\nunique_key: [x]\n---\nSELECT 1"}, run: ls, exit: 2, says: no maintenance planner}
    - {write: {models/b.sql: "---\ncolumns: {x: {data_latency: 1 day}}\n---\nSELECT 1"}, run: ls, exit: 2, says: lookback}
    - {write: {models/b.sql: "SELECT smelt.functions.f() PASSING x AS (1)"}, run: ls, exit: 2, says: "name => value"}
    - {write: {models/b.sql: "SELECT smelt.functions.f(1) passing"}, run: ls}

- name: a sidecar that has lost its seed is said to be a source
  files:
    models/prices_2025.csv: "n\n1\n"
    models/prices.yml: "delimiter: ';'"
  steps:
    - {run: ls, exit: 2, says: "models/prices.yml: note: this file is read as a source"}
