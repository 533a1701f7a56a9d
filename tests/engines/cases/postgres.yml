- name: views that no longer fit
  engines: [postgres]
  files: {seeds/t.csv: "id,name\n1,a\n"}
  steps:
    - run: seed
    - sql: |
        CREATE VIEW ids AS SELECT id FROM t; CREATE VIEW names AS SELECT name FROM t;
        CREATE VIEW outer_names AS TABLE names; CREATE MATERIALIZED VIEW kept AS TABLE ids
      write: {seeds/t.csv: "id\n2\n"}
      run: seed
      exit: 1
      says: ['view "main"."names" no longer fits', --full-refresh]
      rows: {TABLE outer_names: [[a]]}
    - run: seed --full-refresh
      says: ['dropped view "main"."names"', 'dropped view "main"."outer_names"']
      rows: {TABLE ids: [[2]], TABLE kept: [[2]]}

- name: a view model that is about to be rebuilt keeps its grants and its readers
  engines: [postgres]
  files:
    models/a.sql: SELECT 1 AS old
    models/b.sql: SELECT old AS x FROM smelt.a
  steps:
    - run: run
    - sql: GRANT SELECT ON b TO analyst; CREATE VIEW report AS TABLE b
      write: {models/a.sql: SELECT 2 AS renamed, models/b.sql: SELECT nope FROM smelt.a}
      run: run -s a
      exit: 1
      says: ['view "main"."b" no longer fits', select it too]
      rows: {TABLE report: [[1]]}
    - {run: run, exit: 1}
    - {run: [query, TABLE main.report], exit: 1, says: this view is out of date}
    - write: {models/b.sql: SELECT renamed AS x FROM smelt.a}
      run: run
      rows: {TABLE report: [[2]], "SELECT has_table_privilege('analyst', 'b', 'SELECT')": [[true]]}

- name: indexes, constraints and policies that no longer fit
  engines: [postgres]
  files: {seeds/t.csv: "id,a,b\n1,1,1\n"}
  steps:
    - run: seed
    - sql: CREATE INDEX by_a ON t (a); CREATE POLICY on_b ON t USING (b = 1); ALTER TABLE t ADD UNIQUE (id)
      write: {seeds/t.csv: "id,b\n1,1\n"}
      run: seed
      exit: 1
      says: index "by_a" no longer fits
    - {run: seed --full-refresh, says: dropped index "by_a"}
    - {write: {seeds/t.csv: "id\n1\n"}, run: seed --full-refresh, exit: 1, says: policy "on_b" no longer fits}
    - {write: {seeds/t.csv: "id,b,c\n1,1,1\n1,1,1\n"}, run: seed --full-refresh, exit: 1, says: t_id_key}
    - sql: ALTER TABLE t ADD serial int GENERATED ALWAYS AS IDENTITY
      write: {seeds/t.csv: "id,b\n2,1\n"}
      run: seed
      exit: 1
      says: without losing the generated values of column "serial"
      rows: {TABLE t: [[1, 1, 1]]}

- name: a foreign key neither blocks a reload nor passes it on
  engines: [postgres]
  files:
    seeds/s.csv: "id\n1\n2\n"
    models/m.sql: "---\nmaterialization: table\n---\nSELECT id FROM smelt.s"
  steps:
    - run: build
    - sql: |
        ALTER TABLE s ADD PRIMARY KEY (id); ALTER TABLE m ADD PRIMARY KEY (id);
        CREATE TABLE app (s int REFERENCES s ON DELETE CASCADE, m int REFERENCES m ON DELETE CASCADE);
        INSERT INTO app VALUES (1, 1)
      write: {seeds/s.csv: "id\n1\n3\n"}
      run: build
    - {write: {seeds/s.csv: "id,name\n1,a\n"}, run: build}
    - write: {seeds/s.csv: "id,name\n2,a\n"}
      run: build
      exit: 1
      says: constraint "app_s_fkey" of main.app no longer fits
      rows: {TABLE app: [[1, 1]], TABLE s: [[1, a]]}

- name: row security and triggers neither keep old rows nor drop new ones
  engines: [postgres]
  files:
    seeds/s.csv: "id\n1\n2\n"
    models/m.sql: "---\nmaterialization: table\n---\nSELECT id FROM smelt.s"
  steps:
    - run: build
    - sql: ALTER TABLE m ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY
      write: {seeds/s.csv: "id\n3\n"}
      run: build
      rows: {TABLE m: [[3]], "SELECT relforcerowsecurity FROM pg_class WHERE relname = 'm'": [[true]]}
    - sql: |
        CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END';
        CREATE TRIGGER keeps BEFORE DELETE ON m FOR EACH ROW EXECUTE FUNCTION refuse()
      write: {seeds/s.csv: "id\n4\n"}
      run: build
      rows: {TABLE m: [[4]]}
    - sql: CREATE TRIGGER drops BEFORE INSERT ON s FOR EACH ROW EXECUTE FUNCTION refuse()
      write: {seeds/s.csv: "id\n5\n"}
      run: seed
      exit: 1
      says: a trigger let only 0 of 1 rows
      rows: {TABLE s: [[4]]}

- name: hooks may make the same index on every run
  engines: [postgres]
  kind: dbt
  files:
    models/m.sql: |
      {{ config(materialized='table', post_hook=['ALTER TABLE {{ this }} ADD PRIMARY KEY (id)',
                                                 'CREATE INDEX ON {{ this }} (n)']) }}
      SELECT 1 AS id, 2 AS n {{ var('more', '') }}
  steps:
    - run: run
    - {sql: "CREATE INDEX by_hand ON m (n, id)", run: run}
    - run: [run, --vars, "{more: ', 3 AS added'}"]
      rows:
        SELECT indexname FROM pg_indexes WHERE tablename = 'm' ORDER BY 1: [[by_hand], [m_n_idx], [m_pkey]]

- name: a model's indexes follow its config, and any other stays
  engines: [postgres]
  kind: dbt
  files:
    models/m.sql: "{{ config(materialized='table', indexes=[{'columns': ['a'], 'unique': true}]) }} SELECT 1 AS a, 2 AS b"
  steps:
    - run: run
    - sql: CREATE INDEX by_hand ON m (a, a); CREATE INDEX "0123456789abcdef0123456789abcdef" ON m (b)
      write: {models/m.sql: "{{ config(materialized='table') }} SELECT 1 AS a, 2 AS b UNION ALL SELECT 1, 3"}
      run: run
      rows: {SELECT indexname FROM pg_indexes WHERE tablename = 'm': [[by_hand]]}
    - write: {models/m.sql: "{{ config(materialized='table', indexes=[{'columns': ['b']}]) }} SELECT 1 AS a, 2 AS b"}
      run: run
    - write: {models/m.sql: "{{ config(materialized='table', indexes=[{'columns': ['c']}]) }} SELECT 1 AS a, 2 AS c"}
      run: run
      rows:
        SELECT substring(indexdef FROM 'btree.*') FROM pg_indexes WHERE tablename = 'm' ORDER BY 1:
          [["btree (a, a)"], [btree (c)]]
    - {sql: DROP INDEX by_hand, write: {models/m.sql: SELECT 3 AS a}, run: run, rows: {TABLE m: [[3]]}}

- name: hooks may add generated columns on every run
  engines: [postgres]
  kind: dbt
  files:
    models/m.sql: |
      {{ config(materialized='table', post_hook=[
           'ALTER TABLE {{ this }} ADD key int GENERATED ALWAYS AS IDENTITY',
           'ALTER TABLE {{ this }} ADD twice int GENERATED ALWAYS AS (n * 2) STORED']) }}
      SELECT {{ var('n', 1) }} AS n
  steps:
    - run: run
    - {run: [run, --vars, "{n: 4}"], rows: {TABLE m: [[4, 1, 8]]}}
    - sql: ALTER TABLE m ADD by_hand int GENERATED ALWAYS AS IDENTITY
      run: run
      exit: 1
      says: without losing the generated values of column "by_hand"
      rows: {TABLE m: [[4, 1, 8, 1]]}

- name: tables with a foreign key to an input do not deadlock with its other readers
  engines: [postgres]
  kind: dbt
  files:
    macros/reader.sql: |
      {% macro reader(seconds) %}SELECT id FROM {{ ref('parent') }}, pg_sleep({{ seconds }}){% endmacro %}
    models/parent.sql: |
      {{ config(materialized='table', post_hook='ALTER TABLE {{ this }} ADD PRIMARY KEY (id)') }} SELECT 1 AS id
    models/a.sql: &child |
      {{ config(materialized='table', post_hook="ALTER TABLE {{ this }} ADD FOREIGN KEY (id) REFERENCES {{ ref('parent') }}") }}
      {{ reader(0.1) }}
    models/b.sql: *child
    models/c.sql: |
      {{ config(materialized='table', post_hook='ALTER TABLE {{ this }} ADD more int') }} {{ reader(0.3) }}
  steps:
    - run: run --threads 3
    - {run: run --threads 3, rows: {"SELECT count(*) FROM pg_constraint WHERE confrelid = 'parent'::regclass": [[2]]}}

- name: partitioned models with a foreign key to an input do not deadlock
  engines: [postgres]
  files:
    models/a.sql: |
      ---
      materialization: table
      incremental: {enabled: true, partition_column: day, granularity: day}
      ---
      SELECT id, day FROM main.parent, pg_sleep(0.3) WHERE pg_sleep IS NOT NULL
    models/b.sql: |
      ---
      materialization: table
      ---
      SELECT id, day, 1 AS n FROM main.parent, pg_sleep(0.1)
  steps:
    - sql: CREATE SCHEMA IF NOT EXISTS main
    - sql: CREATE TABLE main.parent AS SELECT 1 AS id, DATE '2025-01-01' AS day
      run: run
    - sql: >
        ALTER TABLE parent ADD PRIMARY KEY (id);
        ALTER TABLE a ADD FOREIGN KEY (id) REFERENCES parent;
        ALTER TABLE b ADD FOREIGN KEY (id) REFERENCES parent
      write:
        models/b.sql: |
          ---
          materialization: table
          ---
          SELECT id, day, 'x' AS n FROM main.parent, pg_sleep(0.1)
      run: run --threads 2
      rows: {"SELECT count(*) FROM pg_constraint WHERE confrelid = 'parent'::regclass": [[2]]}

- name: declared types convert as an INSERT would
  engines: [postgres]
  kind: dbt
  files:
    seeds/t.csv: "id,code,tags,doc,Price\n1,abc,\"{1,2}\",\"{\"\"a\"\": \"\"\\\\\"\"}\",1.005\n"
    seeds/t.yml: |
      seeds:
        - name: t
          config:
            column_types: {id: smallint primary key, code: varchar(3), tags: "int[]", doc: jsonb, Price: "numeric(4,2)"}
  steps:
    - run: seed
    - run: seed
      rows: {'SELECT id, code, tags[2], doc->>''a'', "Price" FROM t': [[1, abc, 2, '\', "1.01"]]}
    - write: {seeds/t.csv: "id,code,tags,doc,Price\n1,abcd,,,\n"}
      run: seed
      exit: 1
      says: value too long for type character varying(3)
      rows: {SELECT code FROM t: [[abc]]}

- name: a table of some size changes its columns
  engines: [postgres]
  files:
    models/m.sql: "---\nmaterialization: table\n---\nSELECT 1 AS n"
  steps:
    - run: run
    - write:
        models/m.sql: |
          ---
          materialization: table
          ---
          SELECT n, repeat(E'\\\n', 500) AS pad, 1 / 3::float8 AS third FROM generate_series(1, 20000) AS n
      run: run
      rows:
        ? SELECT count(DISTINCT n), count(*) FROM m WHERE pad = repeat(E'\\\n', 500) AND third = 1 / 3::float8
        : [[20000, 20000]]

- name: queries of several statements and of every type
  engines: [postgres]
  steps:
    - run: [query, "SELECT 1; SELECT ';' AS a, 1 / 4.0 AS b, 2::real AS c, ARRAY[1] AS d;", --format, json]
      json: [{a: ";", b: 0.25, c: 2, d: "{1}"}]
    - run: [query, "SELECT 1 / (3 - n) FROM generate_series(1, 5) AS n"]
      exit: 1
      says: division by zero

- name: a declared NOT NULL follows its sidecar and any other stays
  engines: [postgres]
  files:
    seeds/t.csv: "a,b\n1,1\n"
    seeds/t.yml: "columns: [{name: a, nullable: false}, {name: b}]"
  steps:
    - run: seed
    - sql: ALTER TABLE t ALTER b SET NOT NULL
      write: {seeds/t.csv: "a,b\n,2\n", seeds/t.yml: null}
      run: seed
    - write: {seeds/t.csv: "a,b\n3,\n"}
      run: seed
      exit: 1
      says: the NOT NULL of column "b" no longer fits
      rows: {TABLE t: [[null, 2]]}

- name: a partitioned table is refilled
  engines: [postgres]
  files: {seeds/t.csv: "id\n1\n2\n"}
  steps:
    - sql: |
        CREATE SCHEMA main; CREATE TABLE t (id int) PARTITION BY LIST (id);
        CREATE TABLE one PARTITION OF t FOR VALUES IN (1); CREATE TABLE rest PARTITION OF t DEFAULT;
        INSERT INTO t VALUES (7)
      run: seed --adopt
      rows: {TABLE one: [[1]], TABLE rest: [[2]]}
    - {write: {seeds/t.csv: "other\n1\n"}, run: seed, exit: 1, says: without losing partitioning}

- name: a function that is bound to a table is named and kept
  engines: [postgres]
  files: {seeds/t.csv: "id\n1\n"}
  steps:
    - run: seed
    - sql: CREATE FUNCTION total() RETURNS bigint RETURN (SELECT sum(id) FROM t)
      write: {seeds/t.csv: "id,more\n2,0\n"}
      run: seed --full-refresh
      exit: 1
      says: function main.total() depends on
      never: CASCADE
      rows: {SELECT total(): [[1]]}

- name: a unit test keeps the fraction of a numeric that has no scale
  engines: [postgres]
  kind: dbt
  files:
    models/a.sql: SELECT 1 / 3.0 AS n
    models/b.sql: "SELECT 2 * n AS n FROM {{ ref('a') }}"
    models/b.yml: |
      unit_tests:
        - {name: doubles, model: b, given: [{input: "ref('a')", rows: [n: 1.25]}], expect: {rows: [n: 2.5]}}
  steps:
    - {run: build, says: PASS=3 WARN=0}

- name: a numeric with no size holds every digit, and gets no warning
  engines: [postgres]
  kind: dbt
  files:
    seeds/t.csv: "n\n1.23456\n"
    seeds/t.yml: "seeds: [{name: t, config: {column_types: {n: numeric}}}]"
  steps:
    - {run: seed --warn-error, rows: {TABLE t: [["1.23456"]]}}
