-- The fields of PgRelation, for the relation named $1. No row if there is none.
SELECT CASE relkind WHEN 'v' THEN 'VIEW' WHEN 'm' THEN 'MATERIALIZED VIEW'
                    WHEN 'f' THEN 'FOREIGN TABLE' ELSE 'TABLE' END,
       coalesce('WITH (' || array_to_string(reloptions, ', ') || ')', ''),
       relkind = 'p' OR relispartition,
       relpersistence = 'u',
       relhasrules OR relhastriggers OR EXISTS (SELECT FROM pg_publication) AND EXISTS (
           SELECT FROM pg_publication_tables WHERE tablename = relname),
       row_security_active(c.oid),
       relhastriggers AND EXISTS (SELECT FROM pg_constraint WHERE confrelid = c.oid),
       relhastriggers AND EXISTS (
           SELECT FROM pg_constraint WHERE conrelid = c.oid AND contype = 'f'),
       CASE WHEN relhasindex AND relkind = 'r' THEN (
           SELECT string_agg(format('index "%s"', i.relname), ' ')
           FROM pg_index JOIN pg_class i ON i.oid = indexrelid
           WHERE indrelid = c.oid AND i.relname ~ '^[0-9a-f]{32}$') END
FROM pg_class c
WHERE oid = to_regclass($1) AND relkind IN ('r', 'p', 'f', 'v', 'm')
