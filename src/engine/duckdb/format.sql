SELECT 100 * TRY_CAST(version[1] AS INTEGER) + TRY_CAST(version[2] AS INTEGER) AS format
FROM duckdb_databases(), wanted, (SELECT string_split(tags['storage_version'][2:], '.') AS version)
WHERE lower(database_name) = wanted.catalog AND path IS NOT NULL AND format IS NOT NULL
