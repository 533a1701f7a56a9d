{# What a project leans on: names, the four generic tests, the state of the run, and hooks. #}

{% dispatched generate_database_name(custom_database_name=none, node=none) %}
    {{- target.database if custom_database_name is none else custom_database_name -}}
{% enddispatched %}

{% dispatched generate_schema_name(custom_schema_name=none, node=none) %}
    {{- target.schema }}{{ '_' ~ custom_schema_name | trim if custom_schema_name is not none -}}
{% enddispatched %}

{% macro generate_schema_name_for_env(custom_schema_name, node) %}
    {%- set is_custom = target.name == 'prod' and custom_schema_name is not none -%}
    {{ custom_schema_name | trim if is_custom else target.schema -}}
{% endmacro %}

{% dispatched generate_alias_name(custom_alias_name=none, node=none) %}
    {%- set suffix = '_v' ~ node.version | replace('.', '_') if node.version -%}
    {{ custom_alias_name | trim if custom_alias_name else node.name ~ suffix -}}
{% enddispatched %}

{# Tests. Their columns have dbt's names, which fail_calc and stored failures rely on. #}

{% dispatched get_where_subquery(relation) %}
    {% set condition = config.get('where') %}
    {{ return('(select * from %s where %s) dbt_subquery' % (relation, condition) if condition else relation) }}
{% enddispatched %}

{% dispatched test_not_null(model, column_name) %}
select {{ '*' if should_store_failures() else column_name }} from {{ model }} where {{ column_name }} is null
{% enddispatched %}

{% dispatched test_unique(model, column_name) %}
select {{ column_name }} as unique_field, count(*) as n_records from {{ model }}
where {{ column_name }} is not null
group by 1 having count(*) > 1
{% enddispatched %}

{% dispatched test_accepted_values(model, column_name, values, quote=true) %}
select {{ column_name }} as value_field, count(*) as n_records from {{ model }}
where ({{ column_name }}) not in (
    {%- for value in values %}{{ "'%s'" % (value,) if quote else value }}{{ ', ' if not loop.last }}{% endfor -%}
)
group by 1
{% enddispatched %}

{% dispatched test_relationships(model, column_name, to, field) %}
select from_field from (select {{ column_name }} as from_field from {{ model }}) as children
where from_field is not null and not exists (
    select 1 from (select {{ field }} as to_field from {{ to }}) as parents where to_field = from_field
)
{% enddispatched %}

{# The run. A node's config beats the flag. #}

{% macro should_full_refresh() %}
    {% set own = config.get('full_refresh') %}
    {{ return(flags.FULL_REFRESH if own is none else own) }}
{% endmacro %}

{% macro should_store_failures() %}
    {% set own = config.get('store_failures') %}
    {{ return(flags.STORE_FAILURES if own is none else own) }}
{% endmacro %}

{% macro is_incremental() %}
    {%- set known = adapter._builds_increment() -%}
    {%- if known is not none %}{{ return(known) }}{% endif -%}
    {{ return(config.get('materialized') == 'incremental' and not should_full_refresh()
              and load_relation(this).is_table is true) }}
{% endmacro %}

{% macro set_sql_header(config) %}{{ config.set('sql_header', caller()) }}{% endmacro %}

{% macro make_hook_config(sql, inside_transaction) %}
    {{- tojson({'sql': sql, 'transaction': inside_transaction}) -}}
{% endmacro %}

{% macro before_begin(sql) %}{{ make_hook_config(sql, false) }}{% endmacro %}
{% macro in_transaction(sql) %}{{ make_hook_config(sql, true) }}{% endmacro %}
{% macro after_commit(sql) %}{{ make_hook_config(sql, false) }}{% endmacro %}

{# Dates, for templates. #}

{% macro py_current_timestring() %}
    {{- modules.datetime.datetime.now().strftime('%Y%m%d%H%M%S%f') -}}
{% endmacro %}

{% macro convert_datetime(date_str, date_fmt) %}
    {{ return(modules.datetime.datetime.strptime(date_str | trim, date_fmt)) }}
{% endmacro %}

{% macro dates_in_range(start_date_str, end_date_str=none, in_fmt='%Y%m%d', out_fmt='%Y%m%d') %}
    {% set first = convert_datetime(start_date_str, in_fmt) %}
    {% set last = convert_datetime(end_date_str or start_date_str, in_fmt) %}
    {% do exceptions.raise_compiler_error('the range of dates ends before it starts') if last < first %}
    {% set days = [] %}
    {% for offset in range((last - first).days + 1) %}
        {% set day = first + modules.datetime.timedelta(offset) %}
        {% do days.append(day.strftime(out_fmt) if out_fmt else day) %}
    {% endfor %}
    {{ return(days) }}
{% endmacro %}

{% macro partition_range(raw_partition_date, date_fmt='%Y%m%d') %}
    {{ return(dates_in_range(*(raw_partition_date | string).split(',', 1), in_fmt=date_fmt)) }}
{% endmacro %}

{% macro diff_of_two_dicts(dict_a, dict_b) %}
    {% set others, difference = {}, {} %}
    {% for key, names in dict_b.items() %}
        {% do others.update({key | lower: names | map('lower') | list}) %}
    {% endfor %}
    {% for key, names in dict_a.items() %}
        {% for name in names if name | lower not in others.get(key | lower, []) %}
            {% do difference.setdefault(key, []).append(name) %}
        {% endfor %}
    {% endfor %}
    {{ return(difference) }}
{% endmacro %}
