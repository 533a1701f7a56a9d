# Each model reads the ephemeral model "fresh", which stands for the rows that have arrived.
- first: &first
    models/fresh.sql: "SELECT * FROM (VALUES (1, 'a', 10), (2, 'b', 20), (NULL, 'n', 0)) AS t(id, v, n)"
  second: &second
    models/fresh.sql: "SELECT * FROM (VALUES (1, 'A', 11), (2, 'B', 21), (3, 'C', 31), (NULL, 'N', 1)) AS t(id, v, n)"
  common: &common
    dbt_project.yml: |
      name: shop
      profile: shop
      models: {shop: {+materialized: incremental, fresh: {+materialized: ephemeral}}}
    macros/m.sql: "{% macro fresh() %}SELECT * FROM {{ ref('fresh') }}{% endmacro %}"

- name: strategies
  kind: dbt
  files:
    <<: [*common, *first]
    models/appended.sql: |
      {{ fresh() }} {% if is_incremental() %} WHERE id > (SELECT max(id) FROM {{ this }}) {% endif %}
    models/replaced.sql: "{{ config(incremental_strategy='delete+insert', unique_key='id') }} {{ fresh() }}"
    models/paired.sql: |
      {{ config(incremental_strategy='delete+insert', unique_key=['id', 'k'], incremental_predicates=['n > 15']) }}
      SELECT *, 1 AS k FROM {{ ref('fresh') }}
    models/merged.sql: |
      {{ config(incremental_strategy='merge', unique_key='id', merge_exclude_columns=['N']) }} {{ fresh() }}
    models/narrowed.sql: |
      {{ config(incremental_strategy='merge', unique_key=['id'], merge_update_columns=['n'],
                incremental_predicates=['DBT_INTERNAL_DEST.n = 20']) }} {{ fresh() }}
  steps:
    - run: run
    - write: {<<: *second, target: null}
      run: run
      rows:
        SELECT * FROM appended ORDER BY n: [[null, n, 0], [1, a, 10], [2, b, 20], [3, C, 31]]
        SELECT * FROM replaced ORDER BY n: [[null, n, 0], [null, N, 1], [1, A, 11], [2, B, 21], [3, C, 31]]
        SELECT v FROM paired ORDER BY n: [[n], [N], [a], [A], [B], [C]]
        SELECT * FROM merged ORDER BY n: [[null, n, 0], [null, N, 1], [1, A, 10], [2, B, 20], [3, C, 31]]
        SELECT * FROM narrowed ORDER BY n:
          [[null, n, 0], [null, N, 1], [1, a, 10], [1, A, 11], [2, b, 21], [3, C, 31]]
    - run: run --full-refresh -s appended
      rows: {SELECT v FROM appended ORDER BY n: [[N], [A], [B], [C]]}

- name: columns change
  kind: dbt
  files:
    <<: [*common, *first]
    models/ignored.sql: "{{ config(incremental_strategy='delete+insert', unique_key='id') }} {{ fresh() }}"
    models/failed.sql: "{{ config(on_schema_change='fail') }} {{ fresh() }}"
    models/added.sql: |
      {{ config(on_schema_change='append_new_columns', incremental_strategy='merge', unique_key='id') }} {{ fresh() }}
    models/synced.sql: |
      {{ config(on_schema_change='sync_all_columns', incremental_strategy='merge', unique_key='id') }} {{ fresh() }}
    models/synced_deleting.sql: |
      {{ config(on_schema_change='sync_all_columns', incremental_strategy='delete+insert', unique_key='id') }} {{ fresh() }}
  steps:
    - run: run
    - write:
        models/fresh.sql: "SELECT CAST(n AS BIGINT) AS n, id, w FROM (VALUES (2, 'B', 21), (3, 'C', 31)) AS t(id, w, n)"
      run: run
      exit: 1
      says: ['"v" is gone; "n" was', '"w" is new', ERROR=2]
      columns:
        added: {id: INTEGER, v: VARCHAR, n: INTEGER, w: VARCHAR}
        synced: {id: INTEGER, n: BIGINT, w: VARCHAR}
      rows:
        SELECT count(*) FROM ignored: [[3]]
        SELECT count(*) FROM failed: [[3]]
        SELECT * FROM added ORDER BY n: [[null, n, 0, null], [1, a, 10, null], [2, b, 21, B], [3, null, 31, C]]
        SELECT * FROM synced ORDER BY n: &synced [[null, 0, null], [1, 10, null], [2, 21, B], [3, 31, C]]
        SELECT * FROM synced_deleting ORDER BY n: *synced
    - write: {models/fresh.sql: "SELECT 1 AS id, 'A' AS v, 11 AS n, true AS w"}
      run: run -s ignored
      says: new column "w" is left out
      rows: {SELECT * FROM ignored WHERE id = 1: [[1, A, 11]]}

- name: no value is rounded and no row is lost
  kind: dbt
  files:
    <<: *common
    models/fresh.sql: "SELECT 1 AS id, CAST(1.5 AS DECIMAL(4,1)) AS n"
    models/widened.sql: "{{ fresh() }}"
    models/synced.sql: "{{ config(on_schema_change='sync_all_columns') }} {{ fresh() }}"
    models/merged.sql: "{{ config(incremental_strategy='merge', unique_key='id') }} {{ fresh() }}"
  steps:
    - run: run
    - write: {models/fresh.sql: "SELECT 1 AS id, 2 AS n UNION ALL SELECT 1, 3"}
      run: run -s synced merged
      exit: 1
      says: [would change its value 1.5, several new rows would update the row whose key (id) is (1)]
      rows: {SELECT n FROM synced UNION ALL SELECT n FROM merged: [[1.5], [1.5]]}
    - write: {models/fresh.sql: "SELECT 2 AS id, CAST(2.125 AS DECIMAL(6,3)) AS n"}
      run: run -s widened
      says: column "n" changes from
      rows: {SELECT n FROM widened ORDER BY id: [["1.500"], ["2.125"]]}

- name: a key that the new rows lack deletes nothing
  kind: dbt
  files:
    <<: [*common, *first]
    models/t.sql: |
      {{ config(incremental_strategy='delete+insert', unique_key='id', on_schema_change='append_new_columns') }} {{ fresh() }}
  steps:
    - run: run
    - write: {models/fresh.sql: "SELECT 'x' AS v, 1 AS n"}
      run: run
      exit: 1
      rows: {SELECT count(*) FROM t: [[3]]}
