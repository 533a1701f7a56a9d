# What dbt assumes where a project says nothing, and what smelt cannot do.

# The config of each kind of node.
config:
  operation: &relation
    enabled: true
    alias: null
    schema: null
    database: null
    tags: []
    meta: {}
    group: null
    materialized: view
    incremental_strategy: null
    persist_docs: {}
    post-hook: []
    pre-hook: []
    quoting: {}
    column_types: {}
    full_refresh: null
    event_time: null
    unique_key: null
    on_schema_change: ignore
    on_configuration_change: apply
    grants: {}
    packages: []
    docs: {show: true, node_color: null}
    contract: {enforced: false, alias_types: true}
  model:
    <<: *relation
    access: protected
  seed:
    <<: *relation
    materialized: seed
    delimiter: ","
    quote_columns: null
  snapshot:
    <<: *relation
    materialized: snapshot
    strategy: null
    target_schema: null
    target_database: null
    updated_at: null
    check_cols: null
  test:
    enabled: true
    alias: null
    schema: dbt_test__audit
    database: null
    tags: []
    meta: {}
    group: null
    materialized: test
    severity: ERROR
    store_failures: null
    store_failures_as: null
    where: null
    limit: null
    fail_calc: count(*)
    warn_if: "!= 0"
    error_if: "!= 0"
  unit_test: {enabled: true, tags: [], meta: {}}
  source: {enabled: true, tags: [], meta: {}}
  exposure: {enabled: true, tags: [], meta: {}}

# The fields of the manifest that come straight from a node's properties.
properties:
  model: {constraints: [], deprecation_date: null, time_spine: null}
  source:
    loader: ""
    quoting: {database: null, schema: null, identifier: null, column: null}
    external: null
    loaded_at_field: null
    loaded_at_query: null
    freshness:
      warn_after: {count: null, period: null}
      error_after: {count: null, period: null}
      filter: null
  unit_test: {model: "", given: [], expect: {}, overrides: null}
  exposure: {type: dashboard, owner: {name: null, email: null}, label: null, maturity: null, url: null}

# The fields of a column in the manifest.
column:
  name: ""
  description: ""
  meta: {}
  data_type: null
  constraints: []
  quote: null
  tags: []

# The entry in run_results.json of an exposure or a saved query.
idle_result:
  status: no-op
  message: NO-OP
  failures: 0
  timing: []
  execution_time: 0
  thread_id: Thread-1
  adapter_response: {}
  compiled: null
  compiled_code: null
  relation_name: null

# Config keys that change what an adapter builds, and that smelt does not follow.
unsupported_config:
  duckdb: [merge_clauses, merge_update_condition, merge_insert_condition, merge_on_using_columns,
           merge_update_set_expressions, partitioned_by, sorted_by, plugin, glue_register]
  postgres: []
  spark: [file_format, location_root, partition_by, clustered_by, buckets, options, tblproperties]

# The macros that dbt builds each materialization with. smelt builds in C, so a project that
# replaces one of them would not get what it asks for.
building_macros:
  view: [create_view_as, get_create_view_as_sql]
  table: [create_table_as, get_create_table_as_sql]
  external: [create_table_as, write_to_file, render_write_options]
  incremental: [create_table_as, get_create_table_as_sql, get_merge_sql,
                get_delete_insert_merge_sql, get_incremental_default_sql,
                get_incremental_append_sql, get_incremental_delete_insert_sql,
                get_incremental_merge_sql]
  seed: [create_csv_table, reset_csv_table, load_csv_rows]
  snapshot: [snapshot_timestamp_strategy, snapshot_check_strategy, snapshot_merge_sql,
             snapshot_staging_table, snapshot_hash_arguments, build_snapshot_table]
  test: [get_test_sql]
