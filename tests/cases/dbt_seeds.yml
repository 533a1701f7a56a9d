# Seeds in a dbt project, as dbt's users know them.

- name: a seed with column types, and a model that refers to it
  files:
    dbt_project.yml: |
      name: shop
      version: "1.0"
      profile: shop
      seed-paths: ["seeds"]
      seeds:
        shop:
          country_codes:
            +column_types:
              iso_code: varchar(2)
              dial_code: varchar(8)
    seeds/country_codes.csv: &countries |
      iso_code,name,dial_code,eu_member
      DE,Germany,49,true
      FR,France,33,true
      GB,United Kingdom,44,false
      IE,Ireland,353,true
    models/members.sql: |
      -- {{ ref('country_codes') }} is evaluated in a comment too
      select iso_code from {{ ref('country_codes') }} where eu_member
    models/other.sql: select 1 as x
  steps:
    - run: seed --profiles-dir .
      says:
        - 1 of 1 OK loaded seed file main.country_codes
        - "[INSERT 4 in"
        - Completed successfully
        - Done. PASS=1 WARN=0 ERROR=0 SKIP=0 NO-OP=0 TOTAL=1
      columns:
        country_codes: {iso_code: VARCHAR, name: VARCHAR, dial_code: VARCHAR, eu_member: BOOLEAN}
    - run: run --select country_codes+
      says: TOTAL=1
      rows: {FROM members: [[DE], [FR], [IE]]}

- name: zip codes keep their zeros, with a column type and without
  kind: dbt
  files:
    seeds/plants.csv: |
      site,zip,opened
      A,02134,2020-03-01
      B,90210,2021-07-15
  steps:
    - run: seed
      says: [INSERT 2, column_types]
      rows: &plants {FROM plants: [[A, "02134", "2020-03-01"], [B, "90210", "2021-07-15"]]}
      columns: {plants: {site: VARCHAR, zip: VARCHAR, opened: DATE}}
    - write:
        dbt_project.yml: |
          {name: shop, profile: shop, seeds: {shop: {plants: {+column_types: {zip: varchar(5)}}}}}
      run: seed --select plants --full-refresh
      says: CREATE 2
      never: column_types
      rows: *plants

- name: column types in a properties file merge with the project's
  files:
    dbt_project.yml: "{name: shop, profile: shop, seeds: {+column_types: {people: bigint}}}"
    seeds/postal_code_germany.csv: "code,city,people\n04109,Leipzig,6\n"
    seeds/properties.yml: |
      seeds:
        - name: postal_code_germany
          config: {column_types: {code: varchar}, schema: reference, alias: postcodes}
  steps:
    - run: build
      columns: {main_reference.postcodes: {code: VARCHAR, city: VARCHAR, people: BIGINT}}

- name: changed rows and columns are loaded
  kind: dbt
  files: {seeds/t.csv: "a,b\n1,x\n"}
  steps:
    - run: seed
    - write: {seeds/t.csv: "a,b\n2,y\n3,z\n"}
      run: seed
      rows: {FROM t: [[2, y], [3, z]]}
    - write: {seeds/t.csv: "b,c,a\nq,1.5,4\n"}
      run: seed
      columns: {t: {b: VARCHAR, c: DOUBLE, a: INTEGER}}
    - write: {seeds/t.csv: "d\n5\n"}
      run: build --full-refresh
      rows: {SELECT d FROM t: [[5]]}

- name: other folders, delimiters, names with spaces, and disabled seeds
  files:
    dbt_project.yml: |
      name: shop
      profile: shop
      seed-paths: ["custom_seeds", "./more/", more]
      seeds:
        shop:
          +quote_columns: true
          europe: {+delimiter: ";", +schema: eu}
          old: {enabled: false}
    custom_seeds/europe/rates.csv: "tax rate;land\n19;DE\n"
    custom_seeds/old.csv: "a\n1\n"
    more/v1.2.csv: "a\n1\n"
    seeds/elsewhere.csv: "a\n1\n"
  steps:
    - run: seed
      says: TOTAL=2
      rows:
        SELECT "tax rate", land FROM main_eu.rates: [[19, DE]]
        FROM "v1.2": [[1]]
    - run: seed --exclude rates
      says: TOTAL=1
      never: rates

- name: the old names of the folders
  files:
    dbt_project.yml: "{name: shop, profile: shop, data-paths: [data], source-paths: [sql]}"
    data/t.csv: "a\n1\n"
    sql/m.sql: select a + 1 as b from {{ ref('t') }}
  steps:
    - run: build
      rows: {FROM m: [[2]]}

- name: seeds are documented and tested
  kind: dbt
  files:
    seeds/country_codes.csv: "country_code,country_name\nUS,United States\nCA,Canada\n"
    seeds/schema.yml: |
      version: 2
      seeds:
        - name: country_codes
          description: Two letters for each country
          columns:
            - name: country_code
              tests: [unique, not_null]
            - name: country_name
              tests:
                - unique
                - not_null
                - accepted_values: {values: [United States, Canada]}
  steps:
    - run: build
      says: PASS=6
      holds: {target/manifest.json: Two letters for each country}
    - write: {seeds/country_codes.csv: "country_code,country_name\nUS,United States\nCA,Canda\n"}
      run: build
      exit: 1
      says: [FAIL 1 accepted_values_country_codes_country_name, Canda]

- name: hooks run with seeds
  files:
    dbt_project.yml: |
      name: shop
      profile: shop
      on-run-start: create table log as select 1 as step, 'start' as what
      on-run-end:
        - insert into log values (4, '{{ results | length }} in {{ schemas | join }}')
      seeds:
        +pre-hook: insert into log values (2, 'before {{ this.name }}')
        +post-hook: {sql: "insert into log select 3, count(*) from {{ this }}", transaction: false}
    seeds/country_codes.csv: *countries
  steps:
    - run: seed
      rows: {FROM log: [[1, start], [2, before country_codes], [3, "4"], [4, 1 in main]]}
      says: TOTAL=3
      holds: {target/run_results.json: '"operation.shop.shop-on-run-end-0","status":"success"'}

- name: a failed hook at the start skips the nodes only on request
  files:
    dbt_project.yml: "{name: shop, profile: shop, on-run-start: select nope}"
    seeds/t.csv: "a\n1\n"
  steps:
    - {run: seed, exit: 1, says: PASS=1 WARN=0 ERROR=1 SKIP=0}
    - write:
        dbt_project.yml: |
          {name: shop, profile: shop, on-run-start: select nope, flags: {skip_nodes_if_on_run_start_fails: true}}
      run: seed
      exit: 1
      says: PASS=0 WARN=0 ERROR=1 SKIP=1

- name: full_refresh in the config beats the flag
  files:
    dbt_project.yml: |
      name: shop
      profile: shop
      seeds: {shop: {never: {+full_refresh: false}, always: {+full_refresh: true}}}
    seeds/never.csv: "a\n1\n"
    seeds/always.csv: "a\n1\n2\n"
  steps:
    - {run: seed --full-refresh, says: [INSERT 1, CREATE 2]}
    - {run: seed, says: [INSERT 1, CREATE 2]}

- name: a map without a plus sign is a folder, and says so
  files:
    dbt_project.yml: "{name: shop, profile: shop, seeds: {shop: {t: {column_types: {a: text}}}}}"
    seeds/t.csv: "a\n1\n"
  steps:
    - run: seed
      says: write "+column_types"
      columns: {t: {a: INTEGER}}

- name: a model waits for the seed behind its source
  kind: dbt
  files:
    seeds/z_raw.csv: "a\n7\n"
    models/a.sql: select * from {{ source('app', 'raw') }}
    models/sources.yml: |
      sources: [{name: app, schema: main, tables: [{name: raw, identifier: Z_RAW}]}]
  steps:
    - run: build --select +a
      rows: {FROM a: [[7]]}

- name: run does not mind a broken seed
  kind: dbt
  files: {seeds/bad.csv: "a,b\n\"1\n", models/m.sql: select 1 as x}
  steps:
    - {run: run, says: PASS=1}

- name: a time that dbt would cut short stays text, with a note
  kind: dbt
  files:
    seeds/s.csv: "fine,coarse\n2020-03-01T10:00:00.123456789,2020-03-01T10\n"
  steps:
    - run: seed
      says: ["is finer than a microsecond; for a timestamp, set `column_types`", has no minutes]
      rows: {FROM s: [["2020-03-01T10:00:00.123456789", "2020-03-01T10"]]}
    - write: {seeds/s.yml: "seeds: [{name: s, config: {column_types: {fine: timestamp_ns}}}]"}
      run: seed
      rows: {SELECT fine FROM s: [["2020-03-01 10:00:00.123456789"]]}

- name: DuckDB's guess at the quoting is followed, with a note
  kind: dbt
  files:
    seeds/single.csv: "a,n,m\n'o''x','1',1\nit's,'',2\n"
    seeds/spaced.csv: "n,side\n1, \"north\"\n2, south\n3,  \"west\"\n"
    seeds/escaped.csv: |
      n,size
      1,"5\" nail"
      2,"a\\b\n"
  steps:
    - run: seed
      says: [single quotes enclose cells, a quote after a space opens a cell, a backslash escapes a quote]
      never: warning
      rows:
        FROM single: [["o'x", 1, 1], ["it's", null, 2]]
        FROM spaced: [[1, north], [2, " south"], [3, '  "west"']]
        FROM escaped: [[1, '5" nail'], [2, 'a\b\n']]
        SELECT DISTINCT typeof(n), typeof(m) FROM single: [[VARCHAR, INTEGER]]
    - write:
        seeds/s.yml: |
          seeds:
            - {name: single, config: {quote: '"'}}
            - {name: spaced, config: {fast: false}}
      run: seed -s single spaced
      never: [guess, warning]
      rows:
        SELECT n FROM single: [["'1'"], ["''"]]
        SELECT side FROM spaced WHERE n = 1: [[' "north"']]

- name: no guess at the quoting takes away an apostrophe or a backslash that is data
  kind: dbt
  files:
    seeds/song.csv: "side,song\n'north','tis the season\n"
    seeds/code.csv: "code\n'007\n'008\n"
    seeds/lines.csv: "words\n'tis\nthe dogs'\n"
    seeds/cells.csv: "a,b\n'tis,dogs'\n"
    seeds/both.csv: "a,b\n'x',\"y\"\n"
    seeds/path.csv: |
      a,b
      "C:\dir\","x\""y"
  steps:
    - run: seed
      says: 'column "side" keeps quotes'
      never: ['column "song"', would guess]
      rows:
        FROM song: [["'north'", "'tis the season"]]
        FROM code: [["'007"], ["'008"]]
        FROM lines: [["'tis"], ["the dogs'"]]
        FROM cells: [["'tis", "dogs'"]]
        FROM "both": [["'x'", "y"]]
        FROM path: [['C:\dir\', 'x\"y']]
