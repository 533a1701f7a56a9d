{# The methods of `adapter` that rest on macros, which a project may replace, or on adapter.c. #}

{% method get_relation(database, schema, identifier) %}
    {% set foreseen = adapter._foresee(database, schema, identifier) %}
    {% do return(foreseen[0].incorporate(type=foreseen[1])) if foreseen %}
    {% set found = adapter._look_up(database, schema, identifier) if identifier else {} %}
    {% set ignores_case = adapter.type() != 'postgres' %}
    {% for name in found if name == identifier or ignores_case and name | lower == identifier | lower %}
        {{ return(api.Relation.create(database, schema, name, found[name])) }}
    {% endfor %}
    {{ return(none) }}
{% endmethod %}

{% method list_relations(database, schema) %}
    {% set relations = [] %}
    {% for name, type in adapter._look_up(database, schema) | dictsort %}
        {% do relations.append(api.Relation.create(database, schema, name, type)) %}
    {% endfor %}
    {{ return(relations) }}
{% endmethod %}

{% method list_relations_without_caching(schema_relation) %}
    {{ return(adapter.list_relations(schema_relation.database, schema_relation.schema)) }}
{% endmethod %}

{% method already_exists(schema, name) %}
    {{ return(adapter.get_relation(target.database, schema, name) is not none) }}
{% endmethod %}

{% method list_schemas(database) %}{{ return(list_schemas(database) | map('first') | list) }}{% endmethod %}

{% method check_schema_exists(database, schema) %}
    {{ return(schema | lower in adapter.list_schemas(database) | map('lower')) }}
{% endmethod %}

{% method get_columns_in_relation(relation) %}
    {{ return(get_columns_in_relation(relation) if execute else []) }}
{% endmethod %}

{% method get_columns_in_table(schema, identifier) %}
    {{ return(adapter.get_columns_in_relation(api.Relation.create(target.database, schema, identifier))) }}
{% endmethod %}

{% method get_column_schema_from_query(sql) %}{{ return(adapter._describe(sql)) }}{% endmethod %}

{% method get_missing_columns(from_relation, to_relation) %}
    {{ return(dbt.diff_columns(adapter.get_columns_in_relation(from_relation),
                               adapter.get_columns_in_relation(to_relation))) }}
{% endmethod %}

{% method expand_target_column_types(from_relation, to_relation) %}
    {%- set narrow = adapter.get_columns_in_relation(to_relation) %}
    {%- for wide in adapter.get_columns_in_relation(from_relation) %}
        {%- for column in narrow if column.name == wide.name and column.can_expand_to(wide) %}
            {%- do alter_column_type(to_relation, column.name, wide.data_type) %}
        {%- endfor %}
    {%- endfor -%}
{% endmethod %}

{% method create_schema(relation) %}{% do create_schema(relation) if execute %}{% endmethod %}
{% method drop_schema(relation) %}{% do drop_schema(relation) if execute %}{% endmethod %}
{% method drop_relation(relation) %}{% do drop_relation(relation) if execute %}{% endmethod %}
{% method truncate_relation(relation) %}{% do truncate_relation(relation) if execute %}{% endmethod %}
{% method rename_relation(from_relation, to_relation) %}{% do rename_relation(from_relation, to_relation) if execute %}{% endmethod %}
{% method add_query(sql, auto_begin=true) %}{% do adapter.execute(sql) %}{% endmethod %}

{% method quote_as_configured(identifier, quote_key) %}
    {{- adapter.quote(identifier) if api.Relation.create().quote_policy[quote_key] else identifier -}}
{% endmethod %}

{% method quote_seed_column(column, quote_config) %}
    {{- column if quote_config is false else adapter.quote(column) -}}
{% endmethod %}

{% method date_function() %}{{ dbt.current_timestamp() }}{% endmethod %}
{% method warn_once(msg) %}{{ exceptions.warn(msg) }}{% endmethod %}
{% method is_motherduck() %}{{ return(false) }}{% endmethod %}
{% method is_ducklake(relation) %}{{ return(false) }}{% endmethod %}

{# A template's SQL commits as it runs, or with the node whose hook it is in; and what smelt knows
   of the target is read again after SQL that may have changed it. So these have nothing to do. #}
{% method commit() %}{% endmethod %}
{% method cache_added(relation) %}{% endmethod %}
{% method cache_dropped(relation) %}{% endmethod %}
{% method cache_renamed(from_relation, to_relation) %}{% endmethod %}
