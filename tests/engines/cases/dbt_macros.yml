- name: the cross-database macros give the same answers everywhere
  kind: dbt
  files:
    macros/check.sql: |
      {% macro answers(expressions) %}
        {% for expression in expressions %}
          select {{ loop.index }} as n, cast({{ expression }} as {{ dbt.type_string() }}) as answer
          {{ 'union all' if not loop.last }}
        {% endfor %}
      {% endmacro %}
      {% macro at(text) %}{{ return(dbt.cast(dbt.string_literal(text), dbt.type_timestamp())) }}{% endmacro %}
      {% macro whole(sql) %}{{ return(dbt.cast(sql, dbt.type_bigint())) }}{% endmacro %}
      {% macro day(sql) %}{{ return(dbt.safe_cast(sql, 'date')) }}{% endmacro %}
    models/texts.sql: |
      {{ answers([
        dbt.concat(["'a'", "'b'"]), dbt.hash("'a'"), dbt.length("'abc'"), dbt.position("'c'", "'abc'"),
        dbt.replace("'aba'", "'a'", "'x'"), dbt.right("'abc'", 2), dbt.split_part("'a|b|c'", "'|'", 2),
        dbt.split_part("'a|b|c'", "'|'", -1), dbt.string_literal(dbt.escape_single_quotes("it's")),
        dbt.cast_bool_to_text('1 < 2'), dbt.cast(1.5, dbt.type_numeric()),
      ]) }}
    models/differences.sql: |
      {% set all = [] %}
      {% for part in ['year', 'quarter', 'month', 'week', 'day', 'hour', 'minute', 'second'] %}
        {% do all.append(whole(datediff(at('2022-12-31 23:59:59'), at('2023-01-01 00:00:00'), part))) %}
      {% endfor %}
      {% do all.append(whole(datediff(at('2023-01-01'), at('2023-01-21'), 'week'))) %}
      {% do all.append(whole(datediff(at('2023-03-01'), at('2022-01-31'), 'month'))) %}
      {{ answers(all) }}
    models/dates.sql: |
      {{ answers([
        day(dateadd('month', 1, at('2024-01-31'))), day(dateadd('quarter', '0 - 1', at('2024-01-31'))),
        day(dateadd('week', 2, at('2024-01-31'))), day(date_trunc('month', at('2024-02-10'))),
        last_day(at('2024-02-10'), 'month'), last_day(at('2024-02-10'), 'quarter'), dbt.date(2024, 2, 3),
      ]) }}
    models/spine.sql: |
      select cast(date_day as date) as d
      from ({{ dbt.date_spine('day', at('2024-02-28'), at('2024-03-02')) }}) as days
    models/totals.sql: |
      select {{ dbt.length(dbt.listagg("'ab'")) }} as a, {{ dbt.listagg("lower('X')", "'-'", limit_num=2) }} as b,
          {{ dbt.bool_or('generated_number > 2') }} as c, {{ dbt.any_value(7) }} as d
      from ({{ dbt.generate_series(3) }}) as numbers
  steps:
    - run: build
      rows:
        SELECT answer FROM texts ORDER BY n:
          [[ab], [0cc175b9c0f1b6a831c399e269772661], [3], [3], [xbx], [bc], [b], [c], [it's], [true], ["1.500000"]]
        SELECT answer FROM differences ORDER BY n: [[1], [1], [1], [1], [1], [1], [1], [1], [2], [-14]]
        SELECT answer FROM dates ORDER BY n:
          [[2024-02-29], [2023-10-31], [2024-02-14], [2024-02-01], [2024-02-29], [2024-03-31], [2024-02-03]]
        SELECT d FROM spine ORDER BY d: [[2024-02-28], [2024-02-29], [2024-03-01]]
        SELECT * FROM totals: [[8, x-x, true, 7]]

- name: a template reads typed results, and looks at and changes relations
  kind: dbt
  files:
    macros/work.sql: |
      {% macro work() %}
        {% set made = api.Relation.create(target.database, target.schema, 'made', 'table') %}
        {{ print('before %s %s' % (load_relation(made), adapter.get_columns_in_relation(made))) }}
        {% do adapter.create_schema(made) %}
        {% do run_query(create_table_as(false, made, "select 1 as id, cast(1.5 as decimal(30,2)) as price,
            date '2024-01-02' as day, true as ok, cast(null as " ~ type_string() ~ ") as note")) %}
        {% set columns = adapter.get_columns_in_relation(made) %}
        {{ print(columns | map(attribute='name') | join(' ') ~ ' ' ~ load_relation(made).type) }}
        {{ print((columns[0].is_integer(), columns[4].is_string(), columns[3].is_number())) }}
        {{ print(run_query('select * from ' ~ made).rows[0].values()) }}
        {{ print(get_columns_in_query('select id, ok from ' ~ made)) }}
        {% set moved = made.replace_path(identifier='moved') %}
        {% do adapter.rename_relation(made, moved) %}
        {{ print(adapter.list_relations(target.database, target.schema) | map(attribute='name') | list) }}
        {% do adapter.drop_relation(moved) %}
        {{ print('after %s %s' % (load_relation(moved), adapter.check_schema_exists(target.database, target.schema))) }}
      {% endmacro %}
  steps:
    - run: run-operation work
      says:
        - before None []
        - id price day ok note table
        - (True, True, False)
        - (1, Decimal('1.50'), datetime.date(2024, 1, 2), True, None)
        - "['id', 'ok'] ['moved']"
        - after None True

- name: arrays and JSON reach a template as dbt gives them, and so do a column's sizes
  kind: dbt
  engines: [postgres]
  files:
    models/a.sql: "select 'x'::varchar(5) as code, 1::numeric(9,2) as price"
    macros/work.sql: |
      {% macro work() %}
        {% set query %}select array['a, b', null], '{"k":[1,2]}'::jsonb, '"x"'::json, null::int[]{% endset %}
        {{ print(run_query(query)[0] | join(' | ')) }}
        {% for column in adapter.get_columns_in_relation(ref('a')) %}
          {{ print([column.is_string(), column.is_numeric(), column.char_size, column.data_type]) }}
        {% endfor %}
      {% endmacro %}
  steps:
    - run: run
    - run: run-operation work
      says:
        - '["a, b", null] | {"k": [1, 2]} | x | None'
        - "[True, False, 5, 'character varying(5)']"
        - "[False, True, None, 'numeric(9,2)']"
