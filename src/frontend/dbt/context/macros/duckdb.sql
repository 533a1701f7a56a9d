{# Where DuckDB departs from the defaults. #}

{% macro duckdb__any_value(expression) %}arbitrary({{ expression }}){% endmacro %}

{% macro duckdb__split_part(string_text, delimiter_text, part_number) %}
    string_split({{ string_text }}, {{ delimiter_text }})[{{ part_number }}]
{%- endmacro %}

{% macro duckdb__dateadd(datepart, interval, from_date_or_timestamp) %}
    ({{ from_date_or_timestamp }} + interval (cast({{ interval }} as bigint)) {{ datepart }})
{%- endmacro %}

{% macro duckdb__datediff(first_date, second_date, datepart) %}
    {%- if datepart == 'week' %}
        {{ dbt._weeks_between(first_date, second_date, datediff(first_date, second_date, 'day') ~ ' // 7') }}
    {%- else %}
        date_diff('{{ datepart }}', {{ first_date }}::timestamp, {{ second_date }}::timestamp)
    {%- endif %}
{%- endmacro %}

{% macro duckdb__generate_series(upper_bound) %}
    select n as generated_number from generate_series(1, {{ upper_bound }}) as numbers (n)
{% endmacro %}

{# Projects call this at the start of every run. It concerns only external models, which fail. #}
{% macro register_upstream_external_models() %}{% endmacro %}
