-- One row if the database is a file of a format that has the codecs `dictionary` and `fsst`.
SELECT 1
FROM duckdb_databases(), wanted
WHERE lower(database_name) = wanted.catalog AND type = 'duckdb' AND path IS NOT NULL
    AND tags['storage_version'][:5] IN ('v1.0.', 'v1.1.', 'v1.2.')
