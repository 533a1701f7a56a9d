-- The views that read the relation named $1, directly or through others, each after those that it
-- reads. The columns are the fields of Dependent.
WITH RECURSIVE readers (oid, depth) AS (
    SELECT $1::regclass::oid, 0
    UNION
    SELECT ev_class, depth + 1
    FROM readers
    JOIN pg_depend ON refclassid = 'pg_class'::regclass AND refobjid = readers.oid
                  AND classid = 'pg_rewrite'::regclass
    JOIN pg_rewrite w ON w.oid = objid AND rulename = '_RETURN' AND ev_class <> readers.oid
    WHERE depth < 1000 -- the server lets views read each other in a circle
)
SELECT nspname, relname, CASE relkind WHEN 'm' THEN 'MATERIALIZED VIEW' ELSE 'VIEW' END,
       rtrim(pg_get_viewdef(c.oid), ';') || CASE relkind WHEN 'm' THEN ' WITH NO DATA' ELSE '' END,
       (SELECT string_agg(format('NULL::%s AS %I', format_type(atttypid, atttypmod), attname), ', '
                          ORDER BY attnum)
        FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0),
       relkind = 'm' AND relispopulated
FROM (SELECT oid, max(depth) AS depth FROM readers WHERE depth > 0 GROUP BY oid) AS views
JOIN pg_class c USING (oid)
JOIN pg_namespace n ON n.oid = relnamespace
WHERE relpersistence <> 't'
ORDER BY depth, nspname, relname
