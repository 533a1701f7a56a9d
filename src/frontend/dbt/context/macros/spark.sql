{# Where Spark departs from the defaults. #}

{% macro spark__type_numeric() %}decimal(28,6){% endmacro %}
{% macro spark__current_timestamp() %}current_timestamp(){% endmacro %}
{% macro spark__safe_cast(field, type) %} try_cast({{ field }} as {{ type }}){% endmacro %}
{% macro spark__any_value(expression) %}first({{ expression }}){% endmacro %}
{% macro spark__concat(fields) %}concat({{ fields | join(', ') }}){% endmacro %}
{% macro spark__escape_single_quotes(expression) %}{{ expression | replace("'", "\\'") }}{% endmacro %}
{% macro spark__array_construct(inputs, data_type) %}array({{ inputs | join(', ') }}){% endmacro %}
{% macro spark__array_concat(array_1, array_2) %}concat({{ array_1 }}, {{ array_2 }}){% endmacro %}

{% macro spark__listagg(measure, delimiter_text, order_by_clause, limit_num) %}
    {%- do exceptions.raise_compiler_error('listagg cannot order its values on Spark') if order_by_clause %}
    {%- set values = 'collect_list(%s)' % measure -%}
    array_join({{ 'slice(%s, 1, %s)' % (values, limit_num) if limit_num else values }}, {{ delimiter_text }})
{%- endmacro %}

{% macro spark__dateadd(datepart, interval, from_date_or_timestamp) %}
    timestampadd({{ datepart }}, {{ interval }}, cast({{ from_date_or_timestamp }} as timestamp))
{%- endmacro %}

{# Counts boundaries. Spark's weeks start on Monday and dbt's on Sunday, hence the extra day. #}
{% macro spark__datediff(first_date, second_date, datepart) %}
    {%- set shift = ' + interval 1 day' if datepart == 'week' %}
    timestampdiff({{ datepart }}
        {%- for date in (first_date, second_date) -%}
            , date_trunc('{{ datepart }}', cast({{ date }} as timestamp){{ shift }})
        {%- endfor %})
{%- endmacro %}

{% macro spark__generate_series(upper_bound) %}
    select cast(id as double) as generated_number from range(1, {{ upper_bound }} + 1)
{% endmacro %}

{% macro spark__list_schemas(database) %}{{ return(run_query('show databases')) }}{% endmacro %}

{% macro spark__create_table_as(temporary, relation, compiled_code, language) %}
    create {{ 'or replace temporary view ' ~ relation.include(false, false).render() if temporary else 'table ' ~ relation.render() }} as
    {{ compiled_code }}
{% endmacro %}
