# Generic, singular and unit tests in a dbt project.

- &orders {models/orders.sql: "from (values (1, 'new'), (2, 'it''s'), (2, null)) t(id, status)"}

- name: the ways to declare and configure a test
  kind: dbt
  files:
    <<: *orders
    tests/generic/below.sql: |
      {% test below(model, column_name, top) %}
        {{ config(severity='warn') }} select * from {{ model }} where {{ column_name }} >= {{ top }}
      {% endtest %}
    tests/no_negatives.sql: select * from {{ ref('orders') }} where id < 0
    models/orders.yml: |
      models:
        - name: orders
          data_tests:
            - {test_name: unique, name: pairs, column_name: "(id || coalesce(status, ''))"}
          columns:
            - name: id
              tags: [keys]
              data_tests:
                - unique: {config: {where: status is not null}}
                - below: {top: "{{ var('top', 2) }}"}
                - below: {arguments: {top: 1}, config: {severity: error, error_if: ">2"}}
            - name: status
              data_tests:
                - not_null: {severity: warn, store_failures: true}
                - accepted_values: {values: [new, "it''s"]}
                - unique: {config: {enabled: false}}
  steps:
    - run: build
      exit: 1
      says:
        - PASS pairs
        - PASS no_negatives
        - PASS unique_orders_id
        - WARN 2 below_orders_id___var_top_2_
        - FAIL 3 below_orders_id__1
        - WARN 1 not_null_orders_status
        - PASS accepted_values_orders_status__new__it_s
        - TOTAL=8
      rows: {FROM main_dbt_test__audit.not_null_orders_status: [[2, null]]}
    - {run: "test -s tag:keys,test_name:unique", says: TOTAL=1}
    - run: test -s below_orders_id__1 --store-failures
      exit: 1
      rows: {SELECT count(*) FROM main_dbt_test__audit.below_orders_id__1: [[3]]}

- name: a project may replace a built-in test
  kind: dbt
  files:
    <<: *orders
    macros/unique.sql: "{% macro default__test_unique(model, column_name) %}from range(7){% endmacro %}"
    models/orders.yml: "models: [{name: orders, columns: [{name: id, tests: [unique]}]}]"
  steps:
    - {run: build, exit: 1, says: FAIL 7 unique_orders_id}

- name: tests of what is disabled or missing are left out
  kind: dbt
  files:
    <<: *orders
    models/off.sql: "{{ config(enabled=false) }} select 1 as id"
    tests/of_off.sql: select * from {{ ref('off') }}
    models/orders.yml: |
      models:
        - {name: "off", columns: [{name: id, tests: [unique]}]}
        - name: orders
          columns: [{name: id, tests: [relationships: {to: "ref('gone')", field: id}]}]
  steps:
    - {run: build, says: [there is no "gone", TOTAL=1]}
    - {run: build --warn-error, exit: 2}

- name: unit tests with rows in every format
  kind: dbt
  files:
    seeds/rates.csv: "land,rate\nDE,2\n"
    models/sales.sql: select 'DE' as land, 1 as net, 'x' as note
    models/gross.sql: |
      select note, net * rate * {{ var('factor', 1) }} as gross
      from {{ ref('sales') }} join {{ ref('rates') }} using (land)
    tests/fixtures/two_sales.csv: "land,net,note\nDE,5,007\nDE,6,\n"
    models/gross.yml: |
      unit_tests:
        - name: from_maps
          model: gross
          overrides: {vars: {factor: 10}}
          given:
            - {input: "ref('sales')", rows: [{land: DE, net: 1, note: "it's"}, {NET: 2, land: DE}]}
            - input: ref('rates')
          expect: {rows: [{gross: 20, note: "it's"}, {gross: 40, note: null}]}
        - name: from_files
          model: gross
          given:
            - {input: "ref('sales')", format: csv, fixture: two_sales}
            - {input: "ref('rates')", format: sql, rows: "select 'DE' as land, 3 as rate"}
          expect: {format: csv, rows: "note,gross\n007,15\n,18\n"}
  steps:
    - {run: build, says: [PASS from_maps, PASS from_files]}
    - write: {tests/fixtures/two_sales.csv: "land,net,note\nDE,5,7\nDE,6,\n"}
      run: build
      exit: 1
      says: [FAIL, SKIP relation main.gross]
    - {write: {tests/fixtures/two_sales.csv: null}, run: test, exit: 1, says: no fixture "two_sales"}

- name: a test that stays below its thresholds has no failures
  kind: dbt
  files:
    tests/few.sql: "{{ config(warn_if='> 5', error_if='> 9') }} select 1"
  steps:
    - {run: test, holds: {target/run_results.json: '"failures":0'}}

- name: a test under a model path of two folders is configured under the second
  kind: dbt
  files:
    dbt_project.yml: |
      {name: shop, profile: shop, model-paths: [src/models], data_tests: {shop: {models: {+severity: warn}}}}
    src/models/a.sql: select null as n
    src/models/a.yml: "models: [{name: a, columns: [{name: n, data_tests: [not_null]}]}]"
  steps:
    - {run: build, says: WARN=1 ERROR=0}
