-- A table's indexes and constraints: a description; the statement that makes an index; the clause
-- that ALTER TABLE can add, which is only a primary key's; the key of a unique index.
SELECT format('index "{}"', index_name), sql, NULL,
    if(is_unique, array_to_string(TRY_CAST(expressions AS VARCHAR[]), ', '), NULL)
FROM duckdb_indexes(), wanted
WHERE lower(database_name) = wanted.catalog AND lower(schema_name) = wanted.schema
    AND lower(table_name) = wanted.name
UNION ALL
SELECT 'constraint ' || constraint_text, NULL,
    if(constraint_type = 'PRIMARY KEY', constraint_text, NULL), NULL
FROM duckdb_constraints(), wanted
WHERE lower(database_name) = wanted.catalog AND lower(schema_name) = wanted.schema
    AND lower(table_name) = wanted.name AND constraint_type <> 'NOT NULL'
ORDER BY 1
