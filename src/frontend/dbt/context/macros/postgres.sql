{# Where PostgreSQL departs from the defaults. #}

{% macro postgres__any_value(expression) %}min({{ expression }}){% endmacro %}
{% macro postgres__current_timestamp_in_utc_backcompat() %}(current_timestamp at time zone 'utc'){% endmacro %}

{% macro postgres__dateadd(datepart, interval, from_date_or_timestamp) %}
    ({{ from_date_or_timestamp }} + ({{ interval }}) * interval '{{ '3 month' if datepart == 'quarter' else '1 ' ~ datepart }}')
{%- endmacro %}

{# Boundaries are counted, so each unit is the count of a larger one, scaled, plus its own part. #}
{% macro postgres__datediff(first_date, second_date, datepart) %}
    {%- set larger = {
        'year': none, 'quarter': ('year', 4), 'month': ('year', 12), 'hour': ('day', 24),
        'minute': ('hour', 60), 'second': ('minute', 60), 'millisecond': ('minute', 60000),
        'microsecond': ('minute', 60000000),
    } %}
    {%- if datepart == 'day' %}
        (cast({{ second_date }} as date) - cast({{ first_date }} as date))
    {%- elif datepart == 'week' %}
        {{ dbt._weeks_between(first_date, second_date, datediff(first_date, second_date, 'day') ~ ' / 7') }}
    {%- elif datepart in larger %}
        ({{ '%s * %d + ' % (datediff(first_date, second_date, larger[datepart][0]), larger[datepart][1]) if larger[datepart] -}}
        floor(date_part('{{ datepart }}', cast({{ second_date }} as timestamp)))
            - floor(date_part('{{ datepart }}', cast({{ first_date }} as timestamp))))
    {%- else %}
        {{ exceptions.raise_compiler_error('datediff has no date part "%s"' % datepart) }}
    {%- endif %}
{%- endmacro %}

{# Asked of the catalog, since a query of a missing table would end the transaction. #}
{% macro postgres__get_columns_in_relation(relation) %}
    {% set sql %}
        select column_name, data_type, character_maximum_length, numeric_precision, numeric_scale
        from information_schema.columns
        where table_name = {{ adapter._string(relation.identifier) }}
            {{ 'and table_schema = ' ~ adapter._string(relation.schema) if relation.schema }}
        order by ordinal_position
    {% endset %}
    {{ return(sql_convert_columns_in_relation(run_query(sql))) }}
{% endmacro %}
