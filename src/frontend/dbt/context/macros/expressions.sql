{# SQL that engines spell differently. Each engine's own file holds its departures from these. #}

{% dispatched type_string() %}{{ return(api.Column.translate_type('string')) }}{% enddispatched %}
{% dispatched type_timestamp() %}timestamp{% enddispatched %}
{% dispatched type_float() %}float{% enddispatched %}
{% dispatched type_numeric() %}numeric(28,6){% enddispatched %}
{% dispatched type_bigint() %}bigint{% enddispatched %}
{% dispatched type_int() %}integer{% enddispatched %}
{% dispatched type_boolean() %}boolean{% enddispatched %}

{% dispatched cast(field, type) %} cast({{ field }} as {{ type }}){% enddispatched %}
{% dispatched safe_cast(field, type) %} cast({{ field }} as {{ type }}){% enddispatched %}
{% dispatched cast_bool_to_text(field) %} cast({{ field }} as {{ dbt.default__type_string() }}){% enddispatched %}
{% dispatched equals(expr1, expr2) %}({{ expr1 }} = {{ expr2 }}){% enddispatched %}
{% dispatched except() %} except {% enddispatched %}
{% dispatched intersect() %} intersect {% enddispatched %}

{# Text. #}

{% dispatched string_literal(value) %}'{{ value }}'{% enddispatched %}
{% dispatched escape_single_quotes(expression) %}{{ expression | replace("'", "''") }}{% enddispatched %}
{% dispatched concat(fields) %}{{ fields | join(' || ') }}{% enddispatched %}
{% dispatched hash(field) %}md5(cast({{ field }} as {{ dbt.default__type_string() }})){% enddispatched %}
{% dispatched length(expression) %} length({{ expression }}){% enddispatched %}
{% dispatched position(substring_text, string_text) %} position({{ substring_text }} in {{ string_text }}){% enddispatched %}
{% dispatched replace(field, old_chars, new_chars) %} replace({{ field }}, {{ old_chars }}, {{ new_chars }}){% enddispatched %}
{% dispatched right(string_text, length_expression) %} right({{ string_text }}, {{ length_expression }}){% enddispatched %}

{% dispatched split_part(string_text, delimiter_text, part_number) %}
    split_part({{ string_text }}, {{ delimiter_text }}, {{ part_number }})
{%- enddispatched %}

{% dispatched snapshot_hash_arguments(args) -%}
    md5({% for arg in args %}coalesce(cast({{ arg }} as {{ dbt.default__type_string() }}), ''){{ " || '|' || " if not loop.last }}{% endfor %})
{%- enddispatched %}

{# Aggregates and arrays. #}

{% dispatched any_value(expression) %}any_value({{ expression }}){% enddispatched %}
{% dispatched bool_or(expression) %}bool_or({{ expression }}){% enddispatched %}

{% dispatched listagg(measure, delimiter_text="','", order_by_clause=none, limit_num=none) %}
    {%- set order = order_by_clause or '' -%}
    {%- if limit_num -%}
        array_to_string((array_agg({{ measure }} {{ order }}))[1:{{ limit_num }}], {{ delimiter_text }})
    {%- else -%}
        string_agg({{ measure }}, {{ delimiter_text }} {{ order }})
    {%- endif -%}
{% enddispatched %}

{% dispatched array_construct(inputs=[], data_type='integer') -%}
    array[{{ inputs | join(', ') }}]{{ '::%s[]' % data_type if not inputs | length }}
{%- enddispatched %}

{% dispatched array_append(array, new_element) %}array_append({{ array }}, {{ new_element }}){% enddispatched %}
{% dispatched array_concat(array_1, array_2) %}array_cat({{ array_1 }}, {{ array_2 }}){% enddispatched %}

{# Dates and times. #}

{% dispatched current_timestamp() %}now(){% enddispatched %}
{% dispatched current_timestamp_backcompat() %}cast(current_timestamp as timestamp){% enddispatched %}
{% dispatched current_timestamp_in_utc_backcompat() %}{{ dbt.current_timestamp_backcompat() }}{% enddispatched %}
{% dispatched snapshot_get_time() %}cast({{ current_timestamp() }} as timestamp){% enddispatched %}
{% dispatched date(year, month, day) %}make_date({{ year }}, {{ month }}, {{ day }}){% enddispatched %}
{% dispatched date_trunc(datepart, date) %}date_trunc('{{ datepart }}', {{ date }}){% enddispatched %}

{% dispatched dateadd(datepart, interval, from_date_or_timestamp) %}
    dateadd({{ datepart }}, {{ interval }}, {{ from_date_or_timestamp }})
{%- enddispatched %}

{% dispatched datediff(first_date, second_date, datepart) %}
    datediff({{ datepart }}, {{ first_date }}, {{ second_date }})
{%- enddispatched %}

{# Weeks start on Sunday. `whole` counts the full weeks, and the rest is what dbt adds to that. #}
{% macro _weeks_between(first, second, whole) -%}
    ({{ whole }}
        + cast(date_part('dow', cast({{ first }} as timestamp))
               > date_part('dow', cast({{ second }} as timestamp)) as integer)
        - cast(({{ first }}) > ({{ second }}) as integer))
{%- endmacro %}

{% dispatched last_day(date, datepart) %}{{ dbt.default_last_day(date, datepart) }}{% enddispatched %}

{% macro default_last_day(date, datepart) %}
    {%- set unit, count = ('month', 3) if datepart == 'quarter' else (datepart, 1) -%}
    {%- set next_start = dbt.dateadd(unit, count, dbt.date_trunc(datepart, date)) -%}
    cast({{ dbt.dateadd('day', -1, next_start) }} as date)
{%- endmacro %}

{# Series. #}

{% dispatched get_powers_of_two(upper_bound) %}
    {% do exceptions.raise_compiler_error('the upper bound must be positive') if upper_bound <= 0 %}
    {% for power in range(1, 63) if 2 ** power >= upper_bound %}{{ return(power) }}{% endfor %}
{% enddispatched %}

{% dispatched generate_series(upper_bound) %}
    select cast(n as double precision) as generated_number
    from generate_series(1, {{ upper_bound }}) as numbers (n)
{% enddispatched %}

{% dispatched get_intervals_between(start_date, end_date, datepart) %}
    {{ return(run_query('select ' ~ dbt.datediff(start_date, end_date, datepart))[0][0] if execute else 1) }}
{% enddispatched %}

{% dispatched date_spine(datepart, start_date, end_date) %}
    select * from (
        select {{ dbt.dateadd(datepart, 'row_number() over (order by generated_number) - 1', start_date) }}
            as date_{{ datepart }}
        from ({{ dbt.generate_series(dbt.get_intervals_between(start_date, end_date, datepart)) }}) as steps
    ) as spine
    where date_{{ datepart }} <= {{ end_date }}
{% enddispatched %}
