-- The relations of a schema: name, whether it is a view, whether attachments.sql may find anything.
SELECT table_name, false,
    index_count + check_constraint_count > 0 OR comment IS NOT NULL OR contains(sql, ' DEFAULT')
    OR contains(sql, ' REFERENCES ')
    OR table_oid IN (SELECT table_oid FROM duckdb_columns() WHERE comment IS NOT NULL)
FROM duckdb_tables(), wanted
WHERE lower(database_name) = wanted.catalog AND lower(schema_name) = wanted.schema
UNION ALL
SELECT view_name, true, comment IS NOT NULL
FROM duckdb_views(), wanted
WHERE lower(database_name) = wanted.catalog AND lower(schema_name) = wanted.schema AND NOT internal
ORDER BY 1
