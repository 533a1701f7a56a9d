-- The relations of a schema: name, whether it is a view, whether attachments.sql may find anything.
SELECT table_name, false,
    index_count + check_constraint_count > 0 OR contains(sql, ' REFERENCES ')
FROM duckdb_tables(), wanted
WHERE lower(database_name) = wanted.catalog AND lower(schema_name) = wanted.schema
UNION ALL
SELECT view_name, true, false
FROM duckdb_views(), wanted
WHERE lower(database_name) = wanted.catalog AND lower(schema_name) = wanted.schema AND NOT internal
ORDER BY 1
