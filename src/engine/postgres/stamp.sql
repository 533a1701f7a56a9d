-- All about the table named $1 but its rows, and this transaction's id. No row unless this user
-- sees every row of the table.
SELECT concat_ws(' ', oid, relfilenode, md5((
           SELECT string_agg((attname, atttypid, atttypmod, attnotnull)::text, '' ORDER BY attnum)
           FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0))),
       pg_current_xact_id_if_assigned()::xid
FROM pg_class c
WHERE oid = to_regclass($1) AND relkind = 'r' AND NOT row_security_active(oid)
  AND has_table_privilege(oid, 'SELECT')
