-- The views that may read a relation, since their text has its name: schema, name.
SELECT schema_name, view_name
FROM duckdb_views(), wanted
WHERE lower(database_name) = wanted.catalog AND NOT internal
    AND contains(lower(sql), replace(wanted.name, '"', '""'))
ORDER BY ALL
