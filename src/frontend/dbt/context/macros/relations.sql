{# Running SQL from a template, and looking at and changing relations. In the first pass, where
   `execute` is false, none of these reaches the engine. #}

{% macro statement(name=none, fetch_result=false, auto_begin=true, language='sql') %}
    {%- if execute %}
        {%- do exceptions.raise_compiler_error('only SQL statements are supported') if language != 'sql' %}
        {%- set response, table = adapter.execute(caller(), fetch=fetch_result) %}
        {%- do store_result(name, response, table) %}
    {%- endif -%}
{% endmacro %}

{% macro noop_statement(name=none, message=none, code=none, rows_affected=none, res=none) %}
    {%- do caller(), store_raw_result(name, message, code, rows_affected, res) -%}
{% endmacro %}

{% macro store_result(name, response, agate_table=none) %}
    {%- set table = adapter.execute('')[1] if agate_table is none else agate_table %}
    {%- set data = [] %}
    {%- for row in table %}{% do data.append(row.values()) %}{% endfor %}
    {%- do _sql_results.update({name: {'response': response, 'table': table, 'data': data}}) -%}
{% endmacro %}

{% macro store_raw_result(name, message=none, code=none, rows_affected=none, agate_table=none) %}
    {{- store_result(name, adapter._response(_message=message, code=code, rows_affected=rows_affected), agate_table) -}}
{% endmacro %}

{% macro load_result(name) %}{{ return(_sql_results.get(name)) }}{% endmacro %}

{% macro run_query(sql) %}
    {{ return(adapter.execute(sql | string, fetch=true)[1] if execute else none.table) }}
{% endmacro %}

{% macro _run(sql) %}{% do adapter.execute(sql) %}{% endmacro %}

{# Looking. #}

{% macro load_relation(relation) %}
    {{ return(adapter.get_relation(relation.database, relation.schema, relation.identifier)) }}
{% endmacro %}

{% macro load_cached_relation(relation) %}{{ return(dbt.load_relation(relation)) }}{% endmacro %}

{% dispatched get_or_create_relation(database, schema, identifier, type) %}
    {% set found = adapter.get_relation(database, schema, identifier) %}
    {{ return((found is not none, found or api.Relation.create(database, schema, identifier, type))) }}
{% enddispatched %}

{% dispatched get_columns_in_relation(relation) %}
    {% set foreseen = adapter._foresee(relation.database, relation.schema, relation.identifier) %}
    {% do return(foreseen[2]) if foreseen %}
    {% set real = relation.replace_path(identifier=relation.identifier) %} {# not a mock of it #}
    {{ return(adapter._describe('select * from ' ~ real.render(), missing_ok=true)) }}
{% enddispatched %}

{% macro sql_convert_columns_in_relation(table) %}
    {% set columns = [] %}
    {% for row in table %}{% do columns.append(api.Column(*row)) %}{% endfor %}
    {{ return(columns) }}
{% endmacro %}

{% dispatched get_empty_subquery_sql(select_sql, select_sql_header=none) %}
    {{ select_sql_header or '' }}
    select * from (
        {{ select_sql }}
    ) as without_rows where false limit 0
{% enddispatched %}

{% macro get_column_schema_from_query(select_sql, select_sql_header=none) %}
    {{ return(adapter.get_column_schema_from_query(select_sql)) }}
{% endmacro %}

{% dispatched get_columns_in_query(select_sql) %}
    {{ return(adapter._describe(get_empty_subquery_sql(select_sql)) | map(attribute='name') | list) }}
{% enddispatched %}

{% macro get_quoted_csv(column_names) %}
    {%- for name in column_names %}{{ adapter.quote(name) }}{{ ', ' if not loop.last }}{% endfor -%}
{% endmacro %}

{% macro diff_columns(source_columns, target_columns) %}
    {% set present = set(target_columns | map(attribute='column')) %}
    {{ return(source_columns | rejectattr('column', 'in', present) | list) }}
{% endmacro %}

{% dispatched information_schema_name(database) %}
    {{- database ~ '.' if database }}INFORMATION_SCHEMA
{%- enddispatched %}

{% dispatched list_schemas(database) %}
    {{ return(run_query('select distinct schema_name from information_schema.schemata' ~
                        (' where lower(catalog_name) = ' ~ adapter._string(database | lower) if database))) }}
{% enddispatched %}

{% dispatched check_schema_exists(information_schema, schema) %}
    {{ return(run_query('select %d' % adapter.check_schema_exists(information_schema.database, schema))) }}
{% enddispatched %}

{# Naming. #}

{% dispatched make_intermediate_relation(base_relation, suffix='__dbt_tmp') %}
    {{ return(base_relation.replace_path(identifier=base_relation.identifier ~ suffix)) }}
{% enddispatched %}

{% dispatched make_backup_relation(base_relation, backup_relation_type, suffix='__dbt_backup') %}
    {{ return(dbt.default__make_intermediate_relation(base_relation, suffix).incorporate(type=backup_relation_type)) }}
{% enddispatched %}

{% dispatched make_temp_relation(base_relation, suffix='__dbt_tmp') %}
    {{ return(base_relation.replace_path(none, none, base_relation.identifier ~ suffix ~ py_current_timestring()[8:])) }}
{% enddispatched %}

{# SQL that creates and drops. #}

{% dispatched create_table_as(temporary, relation, compiled_code, language='sql') %}
    create {{ 'temporary' if temporary }} table
    {{ relation.include(database=not temporary, schema=not temporary).render() }} as (
        {{ compiled_code }}
    );
{% enddispatched %}

{% dispatched create_view_as(relation, sql) %}
    create view {{ relation.render() }} as (
        {{ sql }}
    );
{% enddispatched %}

{% dispatched get_create_table_as_sql(temporary, relation, sql) %}{{ create_table_as(temporary, relation, sql) }}{% enddispatched %}
{% dispatched get_create_view_as_sql(relation, sql) %}{{ create_view_as(relation, sql) }}{% enddispatched %}

{% dispatched get_drop_sql(relation) %}
    {%- do exceptions.raise_compiler_error('the relation %s has no type' % relation) if not relation.type -%}
    drop {{ relation.type | replace('_', ' ') }} if exists {{ relation.render() }}{{ ' cascade' if adapter.type() != 'spark' }}
{%- enddispatched %}

{% dispatched drop_table(relation) %}{{ get_drop_sql(relation.incorporate(type='table')) }}{% enddispatched %}
{% dispatched drop_view(relation) %}{{ get_drop_sql(relation.incorporate(type='view')) }}{% enddispatched %}

{# Changing. #}

{% dispatched create_schema(relation) %}
    {{- dbt._run('create schema if not exists ' ~ relation.without_identifier().include(database=adapter.type() != 'postgres').render()) -}}
{% enddispatched %}

{% dispatched drop_schema(relation) %}
    {{- dbt._run('drop schema if exists %s cascade' % relation.without_identifier().include(database=adapter.type() != 'postgres').render()) -}}
{% enddispatched %}

{% dispatched drop_schema_named(schema_name) %}{{ drop_schema(api.Relation.create(schema=schema_name)) }}{% enddispatched %}
{% dispatched drop_relation(relation) %}{{ dbt._run(get_drop_sql(relation)) if execute }}{% enddispatched %}
{% macro drop_relation_if_exists(relation) %}{{ drop_relation(relation) if relation is not none }}{% endmacro %}
{% dispatched truncate_relation(relation) %}{{ dbt._run('truncate table ' ~ relation.render()) }}{% enddispatched %}

{% dispatched rename_relation(from_relation, to_relation) %}
    {%- set name = to_relation.include(database=false, schema=adapter.type() == 'spark') %}
    {{- dbt._run('alter %s %s rename to %s' % (from_relation.type or to_relation.type or 'table', from_relation.render(), name.render())) -}}
{% enddispatched %}

{% dispatched alter_column_type(relation, column_name, new_column_type) %}
    {{- dbt._run('alter table %s alter column %s type %s' % (relation.render(), adapter.quote(column_name), new_column_type)) -}}
{% enddispatched %}

{% dispatched alter_relation_add_remove_columns(relation, add_columns=none, remove_columns=none) %}
    {%- for column in add_columns or [] %}
        {%- do dbt._run('alter table %s add column %s %s' % (relation.render(), column.quoted, column.data_type)) %}
    {%- endfor %}
    {%- for column in remove_columns or [] %}
        {%- do dbt._run('alter table %s drop column %s' % (relation.render(), column.quoted)) %}
    {%- endfor -%}
{% enddispatched %}
