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

{# External models, whose rows are in files that a view reads. #}

{% method external_root() %}{{ target.external_root }}{% endmethod %}

{% macro external_location(relation, config) %}
    {%- set suffix = '.' ~ config.get('format', 'parquet') if not config.get('options', {}).get('partition_by') -%}
    {{ adapter.external_root() }}/{{ relation.identifier }}{{ suffix -}}
{% endmacro %}

{# Gives the place to write, the options of COPY, and the pattern of the files to read. #}
{% macro _external_files(relation, config) %}
    {% set location = render(config.get('location') or external_location(relation, config)) %}
    {% set options = {} %}
    {% for key, value in config.get('options', {}).items() %}{% do options.update({key: render(value)}) %}{% endfor %}
    {% for key in ['format', 'delimiter'] if config.get(key) %}{% do options.update({key: render(config.get(key))}) %}{% endfor %}
    {% set extension = modules.re.findall('[^/][.]([^./]+)$', location | lower) | first %}
    {% do options.setdefault('format', extension or ('csv' if options.delimiter else 'parquet')) %}
    {% set levels = options.partition_by.split(',') | length if options.partition_by else 0 %}
    {% set below = '/*' * (levels + 1) ~ '.' ~ options.format if levels or options.per_thread_output %}
    {{ return((location, options, location ~ below)) }}
{% endmacro %}

{% macro _copy_options(options) %}
    {%- for key, value in options.items() %}
        {%- if key | lower in ['delimiter', 'quote', 'escape', 'null'] and not value.startswith("'") %}
            {%- set value = adapter._string(value) %}
        {%- elif key == 'partition_by' and not value.startswith('(') %}
            {%- set value = '(' ~ value ~ ')' %}
        {%- endif -%}
        {{ key }} {{ value }}{{ ', ' if not loop.last }}
    {%- endfor -%}
{% endmacro %}

{% macro _read_files(pattern, location) %}
    {%- set named = config.get('format') or location.split('.') | last | lower %}
    {%- set format = named if named in ['csv', 'json'] else 'parquet' -%}
    read_{{ format }}({{ adapter._string(pattern) }}
    {%- for key, value in config.get(format ~ '_read_options', {}).items() -%}
        , {{ key }} = {{ adapter._string(value) if value is string else value }}
    {%- endfor %})
{%- endmacro %}

{# Gives the query that reads the files. With no rows some formats would lose the columns, so as in
   dbt one row of nulls is written, which the query leaves out. #}
{% macro _write_external(rows) %}
    {% set location, options, pattern = dbt._external_files(this, config) %}
    {% set is_empty = not dbt.run_query('select 1 from %s limit 1' % rows) | length %}
    {% do dbt._run('insert into %s default values' % rows) if is_empty %}
    {% do dbt._run('copy %s to %s (%s)' % (rows, adapter._string(location), dbt._copy_options(options))) %}
    select * from {{ dbt._read_files(pattern, location) }}
    {{ 'where columns(*) is not null' if is_empty }}
{% endmacro %}

{# A database in memory has lost the views of the external models that this run only reads. #}
{% macro register_upstream_external_models() %}
    {%- set inputs, selected = set([]), set(selected_resources) %}
    {%- for id in selected if id in graph.nodes %}{% do inputs.update(graph.nodes[id].depends_on.nodes) %}{% endfor %}
    {%- for id in inputs if id not in selected and id in graph.nodes and graph.nodes[id].config.materialized == 'external' %}
        {%- set node = graph.nodes[id] %}
        {%- set view = api.Relation.create(node.database, node.schema, node.alias) %}
        {%- set pattern = dbt._external_files(view, node.config) | last %}
        {%- do adapter.create_schema(view) %}
        {%- do dbt._run('create or replace view %s as select * from %s' % (view, adapter._string(pattern))) %}
    {%- endfor -%}
{% endmacro %}
