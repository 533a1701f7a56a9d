-- The comments and defaults of every database: catalog, schema, relation, column, comment, default.
SELECT database_name, schema_name, table_name, NULL, comment, NULL
FROM duckdb_tables() WHERE comment IS NOT NULL
UNION ALL
SELECT database_name, schema_name, view_name, NULL, comment, NULL
FROM duckdb_views() WHERE comment IS NOT NULL
UNION ALL
SELECT database_name, schema_name, table_name, column_name, comment, column_default
FROM duckdb_columns() WHERE coalesce(comment, column_default) IS NOT NULL AND NOT internal
