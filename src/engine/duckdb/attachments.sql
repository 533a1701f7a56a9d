-- A table's indexes and constraints. attachments.c names the columns.
SELECT format('index "{}"', index_name), sql, NULL,
    if(is_unique, array_to_string(TRY_CAST(expressions AS VARCHAR[]), ', '), NULL),
    format('{} {}', is_unique, expressions), index_name
FROM duckdb_indexes(), wanted
WHERE lower(database_name) = wanted.catalog AND lower(schema_name) = wanted.schema
    AND lower(table_name) = wanted.name
UNION ALL
SELECT 'constraint ' || constraint_text, NULL,
    if(constraint_type = 'PRIMARY KEY', constraint_text, NULL), NULL, constraint_text, NULL
FROM duckdb_constraints(), wanted
WHERE lower(database_name) = wanted.catalog AND lower(schema_name) = wanted.schema
    AND lower(table_name) = wanted.name AND constraint_type <> 'NOT NULL'
ORDER BY 1
