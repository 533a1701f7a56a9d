- name: macros are found in dbt's order, and dispatch follows search_order
  files:
    dbt_project.yml: |
      name: shop
      profile: shop
      dispatch: [{macro_namespace: tools, search_order: [shim, tools]}]
    dbt_packages/tools/dbt_project.yml: "name: tools"
    dbt_packages/tools/macros/m.sql: |
      {% macro who() %}tools{% endmacro %}
      {% macro pick() %}{{ adapter.dispatch('pick', 'tools')() }}{% endmacro %}
      {% macro duckdb__pick() %}tools{% endmacro %}
    dbt_packages/tools/models/theirs.sql: "select '{{ who() }}' as a, '{{ only_root() }}' as b"
    dbt_packages/shim/dbt_project.yml: "name: shim"
    dbt_packages/shim/macros/m.sql: |
      {% macro default__pick() %}shim{% endmacro %}
      {% macro own() %}{{ adapter.dispatch('own', macro_namespace='shim')() }}{% endmacro %}
      {% macro default__own() %}shim{% endmacro %}
    macros/m.sql: |
      {% macro who() %}root{% endmacro %}
      {% macro only_root() %}root{% endmacro %}
      {% macro duckdb__pick() %}not searched{% endmacro %}
      {% macro default__own() %}root{% endmacro %}
      {% macro duckdb__listagg(a, b, c, d) %}{{ a }}{{ b | length }}{{ c }}{{ d }}{% endmacro %}
      {% macro length(x) %}mine{% endmacro %}
    models/ours.sql: |
      select '{{ who() }} {{ tools.who() }} {{ tools.pick() }} {{ shim.own() }}' as a,
          '{{ dbt.listagg(limit_num=5, measure="m") }} {{ length(1) }}{{ dbt.length(1) }}' as b,
          '{{ context["tools"]["who"]() }} {{ tools.get("nope") }} {{ pick is defined }}' as c
  steps:
    - run: run
      rows:
        FROM theirs: [[tools, root]]
        FROM ours: [[root tools shim root, m3None5 mine length(1), tools None False]]

- name: what lies between the macros of a file is passed over
  kind: dbt
  files:
    macros/m.sql: |
      -- Use it as {{ one(column, ...) }}, or {% if you like %}
      {# {% macro one() %}old{% endmacro %} #}{% raw %}{% macro one() %}{% endraw %}
      {% docs note %}It's one.{% enddocs %}{% %}
      {%- macro one() -%} 1 {%- endmacro -%}
      {%- macro two() -%} 2 {%- endmacro %}{% macro three() %}3{% endmacro %}
    models/a.sql: "select {{ one() }}{{ two() }}{{ three() }}{{ dbt_metadata_envs.N }}"
  steps:
    - {run: run, env: {DBT_ENV_CUSTOM_ENV_N: "4"}, rows: {FROM a: [[1234]]}}

- name: a macro may wrap ref, and return leaves it from inside a call block
  kind: dbt
  files:
    macros/m.sql: |
      {% macro ref(name) %}{{ return(builtins.ref(name).include(database=false)) }}{% endmacro %}
      {% macro first_big(values) %}
        lost {% for v in values %}{% if v > 1 %}{{ return([v]) }}{% endif %}{% endfor %}
      {% endmacro %}
    models/a.sql: select 1 as x
    models/b.sql: "select '{{ ref('a') }}' as r, {{ first_big([1, 2, 3])[0] }} as n from {{ ref('a') }}"
  steps:
    - run: run -s +b
      rows: {FROM b: [['"main"."a"', 2]]}

- name: a reference that the first pass misses is an error
  kind: dbt
  files:
    models/a.sql: select 1 as x
    models/b.sql: "select 1\n{% if execute %}from {{ ref('a') }}{% endif %}"
  steps:
    - {run: run, exit: 1, says: ["models/b.sql:2:25", "-- depends_on: {{ ref('a') }}"]}
    - write: {models/b.sql: "-- depends_on: {{ ref('a') }}\nselect 1 {% if execute %}from {{ ref('a') }}{% endif %}"}
      run: run

- name: errors are placed in the user's files
  kind: dbt
  files:
    macros/m.sql: |
      {% macro outer() %}{{ inner() }}{% endmacro %}
      {% macro inner() %}
      {{ exceptions.raise_compiler_error('no good') if execute }}{% endmacro %}
    models/raises.sql: "select\n{{ outer() }}"
    models/built_in.sql: "select 1\n{% do run_query('select * from absent') %}"
    models/engine.sql: "{% for i in [1] %}\n{# a\ncomment #}\nselect {{ i }}, nope{% endfor %}"
    models/no_var.sql: "select {{ var('missing') }}"
    models/hooked.sql: "{{ config(post_hook='{{ 1 / 0 if execute }}') }} select 1"
  steps:
    - run: run
      exit: 1
      says: ["macros/m.sql:3:4: error: no good", 'models/raises.sql:2:4: note: in "outer"',
             "models/built_in.sql:2:7: error", "models/engine.sql:4:17: error",
             'the var "missing" is not set', "models/hooked.sql:1:25: error: division by zero", ERROR=5]
      never: frontend/dbt
    - write: {macros/n.sql: "\n{% macro inner() %}{% endmacro %}"}
      run: parse
      exit: 2
      says: ['macros/n.sql:2:1: error: the macro "inner" is defined twice']

- name: vars, the environment and secrets
  files:
    dbt_project.yml: |
      name: shop
      profile: shop
      vars: {source: "{{ ref('a') }}", items: [1], loop: "{{ var('loop') }}"}
      models: {shop: {off: {+enabled: "{{ env_var('ON', 'False') | as_bool }}"}}}
    models/a.sql: "{% do var('items').append(2) %}select {{ var('items') | length }} as x"
    models/b.sql: "select x, {{ env_var('N') }} as n, '{{ var('v', none) }}' as v from {{ var('source') }}"
    models/off/c.sql: select nope
  steps:
    - {run: run, env: {N: "7"}, rows: {FROM b: [[1, 7, None]]}}
    - {run: parse, exit: 2, says: 'the environment variable "N" is not set'}
    - write: {models/b.sql: "select '{{ env_var('DBT_ENV_SECRET_KEY') }}'"}
      run: parse
      env: {DBT_ENV_SECRET_KEY: hunter2hunter2}
      exit: 2
      says: may be read only in profiles.yml
      never: hunter2
    - {write: {models/b.sql: "{{ var('loop') }}"}, run: parse, exit: 2, says: limit of 2000 levels}

- name: what a model sees of itself and of the project
  kind: dbt
  files:
    models/a.sql: "{{ config(materialized='ephemeral', tags=['t']) }} select 1 as x"
    models/b.sql: |
      {{ config(alias='bee', colour='red', meta={'owner': 'me'}) }}
      {% set r = ref('a') %}
      {% if execute %}
        {{ print([this.identifier, this.schema, schema, model.name, model['config']['alias'], target.type]) }}
        {{ print([config.get('colour'), config.get('none', 5), config.meta_get('owner'), flags.WHICH]) }}
        {{ print([r | string, r.is_cte, r is mapping, r.get('metadata').type.endswith('Relation')]) }}
        {{ print(this.information_schema('tables') ~ ' ' ~ this.quote(schema=false).without_identifier()) }}
        {{ print(graph.nodes.values() | selectattr('tags') | map(attribute='unique_id') | list) }}
        {{ print([model.unique_id in selected_resources, run_started_at.tzinfo | string]) }}
        {{ print(tojson(fromyaml('{b: [1, {c: é}], a: null}')) ~ toyaml(fromjson('{"b": [1, {"c": 2}], "a": {"d": []}}'))) }}
        {{ print([set([1, 1, 2]).difference([2]), zip('ab', [1, 2]), fromjson('{', 0), local_md5('a')[:4]]) }}
        {{ log('hid' ~ 'den') }}{{ exceptions.warn('careful') }}
      {% endif %}
      select * from {{ r }}
  steps:
    - run: run
      says:
        - "['bee', 'main', 'main', 'b', 'bee', 'duckdb']"
        - "['red', 5, 'me', 'run']"
        - "['__dbt__cte__a', True, True, True]"
        - '"dev".INFORMATION_SCHEMA.tables "dev".main'
        - "['model.shop.a']"
        - "[True, 'UTC']"
        - "{\"b\": [1, {\"c\": \"\\u00e9\"}], \"a\": null}b: - 1 - c: 2 a: d: []"
        - "[{1}, [('a', 1), ('b', 2)], 0, '0cc1']"
        - "warning: careful"
      never: hidden

- name: a change to the graph lasts for its node, and a key that a hook of the run adds stays
  kind: dbt
  files:
    seeds/s.csv: "n\n1\n"
    macros/mark.sql: |
      {% macro mark(name) %}
        {% set seed = graph.nodes['seed.shop.s'] if execute else {'tags': [], 'checksum': {}} %}
        {% do seed.tags.append(name) if name %}
        select '{{ graph.nodes['seed.shop.s'].tags | join if execute }}' as tags, '{{ seed.checksum.name }}' as hash
      {% endmacro %}
    models/a.sql: "{{ mark(none) }}"
    models/b.sql: "{{ mark('b') }} from {{ ref('a') }}"
    models/c.sql: "{{ mark('c') }} from {{ ref('b') }}"
  steps:
    - {run: run, rows: {FROM a: [["", sha256]], FROM b: [[b, sha256]], FROM c: [[c, sha256]]}}
    - write:
        dbt_project.yml: |
          {name: shop, profile: shop, on-run-start: "{% do graph.update(mine={'n': 1}) %}",
           on-run-end: "{{ print(['end', graph.mine.n]) if execute }}"}
        models/a.sql: "select {{ graph.mine.n if execute }} as n"
      run: run -s a
      rows: {FROM a: [[1]]}
      says: "['end', 1]"

- name: as_bool and its siblings convert only a whole result
  kind: dbt
  files:
    dbt_project.yml: |
      name: shop
      profile: shop
      models:
        shop:
          +enabled: "{{ target.type == 'duckdb' | as_bool }}"
          +meta:
            compared: "{{ target.name == 'ci' | as_bool }}"
            chosen: "{% if true %}{{ '7' | as_number }}{% else %}none{% endif %}"
            listed: "{% set names = ['a'] %}{{ names }}"
            joined: "{{ '7' | as_number }}{{ 'x' | as_bool }}"
    models/a.sql: "{{ print(config.get('meta')) }}select 1"
  steps:
    - {run: run, says: "{'compared': False, 'chosen': 7, 'listed': ['a'], 'joined': '7x'}"}
    - {write: {models/p.yml: "models: [{name: a, config: {enabled: \"{{ 'x' | as_bool }}\"}}]"},
       run: run, exit: 2, says: '"x" is not True or False'}

- name: render and fromyaml take any value, a result is renamed, and toyaml quotes as PyYAML does
  kind: dbt
  files:
    macros/m.sql: |
      {% macro m() %}
        {{ print([render(api.Relation.create(schema='s', identifier='t')), fromyaml({'a': 1}, 'no')]) }}
        {% set result = run_query('select 1 as "A", 2 as "B"') %}
        {% set lower = result.rename(result.column_names | map('lower')) %}
        {{ print([lower[0].b, lower.columns['a'].values(), result.rename({'B': 'c'}).column_names, result[0].B]) }}
        {{ print(toyaml(['a b', '1', '2024-01-02', '"q" x', 'é', modules.datetime.date(2024, 1, 2)])) }}
      {% endmacro %}
  steps:
    - run: run-operation m
      says:
        - "['\"s\".\"t\"', 'no']"
        - "[2, (1,), ('A', 'c'), 2]"
        - |-
          - a b - '1' - '2024-01-02' - '"q" x' - "\xE9" - 2024-01-02

- name: statements, result tables and a closing commit
  kind: dbt
  files:
    macros/m.sql: |
      {% macro go(n) %}
        {% call statement() %}create table t as select range as i, 'v' || range as "a b" from range({{ n }}); commit;{% endcall %}
        {% call statement('s', fetch_result=true) %}select *, sum(i) over () as total from t order by i{% endcall %}
        {% set result = load_result('s') %}
        {% set table = result.table %}
        {{ print([result['data'][1][0], table | length, table.column_names, result.response | string]) }}
        {{ print([table.columns['a b'].values(), table.columns[0].name, table[2]['a b'], table.rows[0].total + 1]) }}
        {% for i, text, total in table if i == 1 %}{{ print(table.rows[i].items()) }}{% endfor %}
        {{ print([load_result('other'), not run_query('from t limit 0'), table.columns.total.values_distinct()]) }}
        {{ print(run_query('select 3.3::float, 3.3::double, 2::hugeint ** 0 > 0, 10::hugeint')[0].values()) }}
      {% endmacro %}
  steps:
    - run: "run-operation go --args '{n: 3}'"
      says:
        - "[1, 3, ('i', 'a b', 'total'), 'OK']"
        - "[('v0', 'v1', 'v2'), 'i', 'v2', 4]"
        - "(('i', 1), ('a b', 'v1'), ('total', 3))"
        - "[None, True, (3,)]"
        - (Decimal('3.299999952316284'), Decimal('3.3'), True, 10)
      rows: {SELECT count(*) FROM t: [[3]]}

- name: a model sees tables that the same run has built, and a hook may drop one
  kind: dbt
  files:
    seeds/s.csv: "id,Odd\"Name\n1,x\n"
    models/a.sql: |
      {{ config(post_hook="{% do adapter.drop_relation(this.incorporate(type='view')) %}") }}
      select 1 as x
    models/b.sql: |
      select '{{ load_relation(ref("s")).type }} {{ load_relation(ref("a")) }}' as found
      {% for c in adapter.get_columns_in_relation(ref('s')) %}, {{ c.quoted }}, '{{ c.data_type }}'{% endfor %}
      from {{ ref('s') }}
  steps:
    - run: build
      rows: {FROM b: [[table None, 1, INTEGER, x, character varying(256)]]}

- name: a hook sees the table that its node has just built
  kind: dbt
  files:
    models/a.sql: |
      {{ config(materialized='incremental', pre_hook="{{ print('before ' ~ is_incremental()) }}",
                post_hook="{{ print('after ' ~ load_relation(this).type) }}") }}
      select 1 as x
  steps:
    - {run: run, says: [before False, after table]}
    - {run: run, says: [before True, after table]}

- name: a source that is a file has columns
  kind: dbt
  files:
    people.csv: "id,name\n1,a\n"
    models/sources.yml: |
      sources: [{name: files, meta: {external_location: "{name}.csv"}, tables: [{name: people}]}]
    models/a.sql: |
      select '{{ adapter.get_columns_in_relation(source('files', 'people')) | join(' ', 'name') }}'
  steps:
    - {run: run, rows: {FROM a: [[id name]]}}

- name: hooks at the end of a run see its results
  files:
    dbt_project.yml: |
      name: shop
      profile: shop
      on-run-end:
        - "{% for r in results %}{{ print(r.node.name ~ '=' ~ r.status ~ ' ' ~ r.to_dict().unique_id) }}{% endfor %}"
        - "{{ print(schemas ~ ' ' ~ database_schemas) if execute }}"
    models/a.sql: "{{ config(schema='x') }} select 1 as x"
    models/b.sql: select nope
  steps:
    - run: run
      exit: 1
      says: [a=success model.shop.a, b=error model.shop.b, "['main_x'] [('dev', 'main_x')]"]

- name: a unit test overrides macros, vars and the environment
  kind: dbt
  files:
    macros/m.sql: "{% macro rate() %}1{% endmacro %}"
    models/a.sql: |
      select {{ rate() }} as r, {{ var('v', 1) }} as v, {{ env_var('E', 1) }} as e,
          '{{ is_incremental() }} {{ invocation_id }} {{ dbt.type_int() }} {{ this.name }}' as s
    models/a.yml: |
      unit_tests:
        - name: overridden
          model: a
          given: []
          overrides:
            macros: {rate: 2, is_incremental: true, invocation_id: id, dbt.type_int: whole}
            vars: {v: 3}
            env_vars: {E: "4"}
          expect: {rows: [{r: 2, v: 3, e: 4, s: True id whole a}]}
  steps:
    - {run: build, says: PASS=2, rows: {"SELECT r, v, e FROM a": [[1, 1, 1]]}}

- name: the built-in tests work as macros too
  kind: dbt
  files:
    macros/m.sql: |
      {% test all_four(model, column_name, parent) %}
        {% for sql in [dbt.test_not_null(model, column_name), test_unique(model, column_name),
                       test_accepted_values(model, column_name, [1, 2], quote=false),
                       test_relationships(model, column_name, parent, 'x')] %}
          select {{ loop.index }} from ({{ sql }}) {{ 'union all' if not loop.last }}
        {% endfor %}
      {% endtest %}
    models/parent.sql: select 1 as x
    models/a.sql: select unnest([1, 1, 2, 3, 9, null]) as x
    models/a.yml: |
      models:
        - name: a
          columns:
            - name: x
              tests: [{all_four: {arguments: {parent: "ref('parent')"}, config: {where: x is distinct from 9}}}]
  steps:
    - {run: build, exit: 1, says: FAIL 5}

- name: a header, a hook outside the transaction, and the SQL that a hook sees
  kind: dbt
  files:
    models/a.sql: |
      {{ config(post_hook=after_commit("create table log as select '{{ model.compiled_code | trim }}' as code")) }}
      {%- call set_sql_header(config) %}create macro seven() as 7;{% endcall %}
      select seven() as x
  steps:
    - {run: run, rows: {FROM a: [[7]], FROM log: [[select seven() as x]]}}
    - write: {models/b.sql: "from {{ reff('a') }}"}
      run: run -s b
      exit: 1
      says: ['"reff" is undefined', 'did you mean "ref"']

- name: --empty reads no rows from inputs
  kind: dbt
  files:
    models/a.sql: select 1 as x
    models/b.sql: "{{ config(materialized='table') }} select * from {{ ref('a') }} as input"
  steps:
    - {run: run --empty, rows: {FROM a: [[1]], FROM b: []}}

- name: a template sees its hooks, the clock's SQL, which vars exist, and what it put in the context
  kind: dbt
  files:
    macros/m.sql: |
      {% macro remember(value) %}{% do context.update({"kept": value}, also=2) %}{% endmacro %}
      {% macro recall() %}{{ context.get('kept', 'nothing') }}{% endmacro %}
    models/a.sql: |
      {{ config(pre_hook='select 1') }}
      select '{{ pre_hooks | map(attribute="sql") | join }} {{ post_hooks }} {{ sql_now }}' as a,
          '{{ var.has_var("set") }} {{ var.has_var("unset") }} {{ defer_relation }}' as b,
          '{{ recall() }} {{ remember(1) }}{{ recall() }} {{ context.also }}' as c
  steps:
    - run: [run, --vars, "{set: null}"]
      rows: {FROM a: [["select 1 [] now()", True False None, nothing 1 2]]}

- name: defer_relation is the node's table in the earlier manifest
  kind: dbt
  files:
    models/a.sql: "{{ config(alias=var('as', 'a')) }} select '{{ defer_relation.name }}' as was"
  steps:
    - run: [parse, --vars, "{as: old}", --target-path, before]
    - {run: run --defer --state before, rows: {FROM a: [[old]]}}

- name: lists, structs and maps in a query's result are JSON text
  kind: dbt
  files:
    macros/m.sql: |
      {% macro go() %}
        {% set query %}
          select ['a, b', 'it''s', 'NULL', null, 'é'] as l, {'n': 1, 'o': {'p': [1.5::double, 2]}} as s,
              map {'k': true} as m
          union all select [], null, null
        {% endset %}
        {% for row in run_query(query) %}{{ print(row | join(' | ')) }}{% endfor %}
        {{ print(fromjson(run_query('select [3, 4]')[0][0]) | sum) }}
      {% endmacro %}
  steps:
    - run: run-operation go
      says:
        - '["a, b", "it''s", "NULL", null, "\u00e9"] | {"n": 1, "o": {"p": [1.5, 2.0]}} | {"k": true}'
        - "[] | None | None 7"

- name: a string grows in a long loop, and what was read of it stays as it was
  kind: dbt
  files:
    models/a.sql: |
      {% set ns = namespace(s='', t='', kept=[]) %}
      {% for i in range(50000) %}
        {% set ns.s = ns.s ~ 'column_' ~ i % 10 ~ ', ' %}{% set ns.t = ns.t + 'x' + 'y' %}
        {% if i in (2, 5) %}{% do ns.kept.append(ns.t) %}{% endif %}
      {% endfor %}
      {% macro meddle() %}{% set ns.u = ns.u ~ 'lost' %}!{% endmacro %}
      {% set ns.u = 'a' %}{% set ns.u = ns.u ~ 'b' %}{% set ns.u = ns.u ~ 'c' %}
      {% set ns.u = ns.u ~ meddle() %}{% set ns.u = ns.u ~ ns.u %}
      select {{ ns.s | length }} as s, '{{ ns.kept | map("upper") | join(" ") }}' as t, '{{ ns.u }}' as u
  steps:
    - {run: run, rows: {FROM a: [[500000, XYXYXY XYXYXYXYXYXY, "abc!abc!"]]}}

- name: compile prints inline SQL and a node that is named, and a JSON log is refused
  kind: dbt
  files:
    models/a.sql: "select {{ 6 * 7 }} as n"
    models/b.sql: "select {{ 6 * 8 }} as n"
  steps:
    - {run: [compile, --inline, "select {{ 1 + 1 }} from {{ ref('a').name }}"], stdout: "select 2 from a\n"}
    - {run: [compile, --inline, "{{ ref('c') }}"], exit: 1, says: 'unknown model, seed or snapshot "c"'}
    - {run: compile -s a, says: select 42 as n}
    - {run: compile, never: select 4}
    - {run: run --log-format json, exit: 2, says: 'the log format "json" is not supported'}
    - {run: run, env: {DBT_LOG_FORMAT: json}, exit: 2, says: run_results.json}
    - {run: run --log-format text}

- name: dates in YAML, floats from a query, unset config and the selection have dbt's kinds of value
  kind: dbt
  files:
    dbt_project.yml: |
      name: shop
      profile: shop
      vars: {day: 2020-02-28, text: "2020-02-28", moments: [2020-02-28T10:00:00, 2020-02-28 10:00, 2020-13-45]}
    models/a.sql: |
      {% set day, float = var('day'), run_query('select 0.1::double, 1e-5::double')[0] if execute else [0, 0] %}
      {% call statement('q', fetch_result=true) %}select 1, 2{% endcall %}
      select '{{ day.year }} {{ day + modules.datetime.timedelta(2) }} {{ var("text") is string }} {{ var("moments") | join("/") }}' as a,
          '{{ float[0] * 3 }} {{ float[1] }} {{ load_result("q").data if execute }}' as b,
          '{{ config.get("unique_key", 1) }} {{ config.get("mine", 2) }} {{ config.get("pre_hook") }} {{ model.config.unique_key is defined }} [{{ model.version }}]' as c,
          '{{ invocation_args_dict.select | join("&") }} {{ invocation_args_dict.exclude }}' as d
  steps:
    - run: run -s a shop
      rows:
        FROM a:
          - - 2020 2020-03-01 True 2020-02-28 10:00:00/2020-02-28 10:00/2020-13-45
            - 0.3 0.00001 [(1, 2)]
            - None 2 [] False []
            - a&shop ()

- name: a build counts the exposures that it selects as NO-OP
  kind: dbt
  files:
    models/a.sql: select 1 as n
    models/e.yml: "exposures: [{name: board, depends_on: [ref('a')]}]"
  steps:
    - {run: build, says: PASS=1 WARN=0 ERROR=0 SKIP=0 NO-OP=1 TOTAL=2}
    - {run: build -s a, says: NO-OP=0 TOTAL=1}
    - {run: run, says: NO-OP=0 TOTAL=1}
    - write:
        models/q.yml: |
          saved_queries:
            - {name: daily, query_params: {where: ["{{ Dimension('a__b') }} = 1"]}}
            - {name: unused, config: {enabled: false}}
      run: build
      says: NO-OP=2 TOTAL=3
      holds: {target/run_results.json: '"unique_id":"saved_query.shop.daily"'}
    - {run: build -s a, says: NO-OP=0 TOTAL=1}
    - run: build -s +exposure:board
      says: NO-OP=1 TOTAL=2
      holds: {target/run_results.json: '"unique_id":"exposure.shop.board"'}

- name: on Spark the file format may be Parquet, and no other
  kind: dbt
  files:
    profiles.yml: "shop: {target: dev, outputs: {dev: {type: spark, connect_url: 'sc://127.0.0.1:15002', schema: s}}}"
    models/a.sql: "{{ config(materialized='table', file_format='parquet') }} select 1 as n"
  steps:
    - {run: validate, says: 0 errors}
    - write: {models/a.sql: "{{ config(file_format='delta') }} select 1 as n"}
      run: validate
      exit: 1
      says: '"file_format" is not supported'

- name: validate answers a template's questions about inputs whose columns are certain
  kind: dbt
  files:
    seeds/plants.csv: "site,staff\nA,3\n"
    models/sources.yml: |
      sources: [{name: raw, schema: main, tables: [{name: plants}, {name: outside, columns: [{name: x, data_type: int}]}]}]
    macros/m.sql: |
      {% macro numbers(relation) %}
        {{ adapter.get_columns_in_relation(relation) | selectattr('dtype', 'eq', 'INTEGER') | map(attribute='name') | join(', ') }}
      {% endmacro %}
    models/a.sql: |
      {% set plants = source('raw', 'plants') %}
      select {{ numbers(plants) if load_relation(plants) else 'nothing' }} from {{ load_relation(plants) }}
    models/b.sql: "select staff from {{ ref('a') }}"
  steps:
    - {run: validate, says: "0 errors", never: not checked}
    - write: {models/b.sql: "select site from {{ ref('a') }}"}
      run: validate
      exit: 1
      says: ["models/b.sql:1:8: error"]
    - write: {models/b.sql: "select {{ numbers(source('raw', 'outside')) }}, y from {{ source('raw', 'outside') }}"}
      run: validate
      says: needs the database

- name: a node has its checksum, and a misplaced reference is called that
  kind: dbt
  files:
    models/a.sql: |
      select '{{ model.checksum.name }} {{ this.quote_character }}' as a,
          {{ graph.nodes[model.unique_id].checksum == model.checksum if execute }} as b
  steps:
    - {run: run, rows: {FROM a: [['sha256 "', true]]}}
    - write: {models/b.sql: "{{ ref('a') }}"}
      run: validate
      exit: 1
      says: "models/b.sql:1:4: error: syntax error at this reference"

- name: a row and the context are mappings, and JSON that is too large is not taken for none
  kind: dbt
  files:
    models/a.sql: |
      {{ print([dict(run_query('select 1 as a, 2 as a')[0]), 'ref' in context, 'fer' in context, config.model.name]) if execute }}
      select {{ fromjson(var('n', '1')) }}
  steps:
    - {run: run, says: "[{'a': 1, 'a_2': 2}, True, False, 'a']"}
    - {run: [run, --vars, "{n: '12345678901234567890'}"], exit: 2, says: does not fit in 64 bits}

- name: a package finds the run's configuration, and the times of its results
  kind: dbt
  files:
    dbt_project.yml: |
      {name: shop, profile: shop, vars: {a: 1}, quoting: {schema: false}, on-run-end: "{{ watch.report(results) }}"}
    dbt_packages/watch/dbt_project.yml: "{name: watch, version: 1.10}"
    dbt_packages/watch/macros/report.sql: |
      {% macro report(results) %}
        {% set run = builtins.ref.config %}
        {{ print([run.project_name, run.dependencies['watch'].version, run.vars.to_dict(), run.cli_vars, adapter.config.quoting.schema]) }}
        {% for step in results | map(attribute='timing') | sum(start=[]) %}
          {{ print([step.completed_at >= step.started_at, step.started_at.year > 2000, step.to_dict().started_at is string]) }}
        {% endfor %}
      {% endmacro %}
    models/a.sql: select 1
  steps:
    - run: "run --vars '{b: 2}'"
      says: ["['shop', '1.10', {'a': 1}, {'b': 2}, False]", "[True, True, True]"]
