-- A table's indexes and constraints: a description, then the statement that makes an index or the
-- clause that ALTER TABLE can add. DuckDB can add no constraint but a primary key.
SELECT format('index "{}"', index_name), sql, NULL
FROM duckdb_indexes(), wanted
WHERE lower(database_name) = wanted.catalog AND lower(schema_name) = wanted.schema
    AND lower(table_name) = wanted.name
UNION ALL
SELECT 'constraint ' || constraint_text, NULL, if(constraint_type = 'PRIMARY KEY', constraint_text, NULL)
FROM duckdb_constraints(), wanted
WHERE lower(database_name) = wanted.catalog AND lower(schema_name) = wanted.schema
    AND lower(table_name) = wanted.name AND constraint_type <> 'NOT NULL'
ORDER BY 1
