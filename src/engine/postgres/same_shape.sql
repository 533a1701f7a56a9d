-- Whether the table named $1 has exactly the columns of the table named $2, and all its
-- constraints and defaults. The sequence of a serial column is named after its table.
WITH columns AS (
    SELECT attrelid, attnotnull, attname,
           (row_number() OVER (PARTITION BY attrelid ORDER BY attnum), attname, atttypid, atttypmod,
            attcollation, attgenerated)::text AS shape
    FROM pg_attribute
    WHERE attrelid IN ($1::regclass, $2::regclass) AND attnum > 0 AND NOT attisdropped
), traits AS (
    SELECT attrelid AS relation, shape AS trait, true AS mutual FROM columns
    UNION ALL
    SELECT attrelid, 'not null ' || attname, false FROM columns WHERE attnotnull
    UNION ALL
    SELECT conrelid, pg_get_constraintdef(oid), conname ^@ '_smelt_not_null_'
    FROM pg_constraint WHERE conrelid IN ($1::regclass, $2::regclass)
    UNION ALL
    SELECT adrelid, adnum || regexp_replace(pg_get_expr(adbin, adrelid), '^nextval.*', ''), false
    FROM pg_attrdef WHERE adrelid IN ($1::regclass, $2::regclass)
)
SELECT NOT EXISTS (
    SELECT FROM traits GROUP BY trait, mutual
    HAVING NOT bool_or(relation = $1::regclass) OR mutual AND NOT bool_or(relation = $2::regclass))
