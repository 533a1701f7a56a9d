{% macro euros(cents) -%}
    cast(({{ cents }}) / 100.0 as {{ dbt.type_numeric() }})
{%- endmacro %}
