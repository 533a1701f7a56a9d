-- All that hangs on the relation named $1, in an order in which it can be put on a new relation
-- of that name and of the kind $2. The columns are the fields of Attachment. The role is one of:
--   a  access: always applied
--   s  a setting or comment, which has no use without its column
--   o  an object that a full refresh may drop
--   g  a guard, which nothing drops
--   r  a foreign key that leads here
-- A row with no SQL to make it stands for something that cannot be made again.
WITH r AS (
    SELECT c.*, format('%s.%I', relnamespace::regnamespace, relname) AS name,
           (relkind = 'v') = ($2 = 'VIEW') AS same_kind
    FROM pg_class c WHERE oid = $1::regclass
), a AS (
    SELECT a.*, r.name, r.same_kind, format('ALTER TABLE %s ALTER %I ', r.name, attname) AS alter
    FROM r JOIN pg_attribute a ON attrelid = r.oid AND attnum > 0 AND NOT attisdropped
), grantees AS (
    SELECT 0::oid AS grantee, 'PUBLIC' AS who
    UNION ALL
    SELECT oid, quote_ident(rolname) FROM pg_roles
), modes (mode, word) AS (
    VALUES ('D', 'DISABLE'), ('R', 'ENABLE REPLICA'), ('A', 'ENABLE ALWAYS')
), notes AS NOT MATERIALIZED (
    SELECT objoid, classoid, ' IS ' || quote_literal(description) AS note FROM pg_description
)
SELECT role, label, attname, make, remove,
       regexp_replace(make, '^(?:.* ADD CONSTRAINT|(CREATE (?:UNIQUE )?INDEX)) (?:(?:"[^"]*")+|\S+) ',
                      '\1') AS substance
FROM (
    SELECT 1 AS step, 'a' AS role, 'the owner' AS label, NULL::name AS attname,
           format('ALTER TABLE %s OWNER TO %s', name, relowner::regrole) AS make, NULL AS remove
    FROM r WHERE pg_get_userbyid(relowner) <> current_user
    UNION ALL
    -- Default privileges may give the new relation what had been revoked from the old one.
    SELECT 2, 'a', 'the grants', NULL,
           format('REVOKE ALL ON %s FROM %s', name, (
               SELECT string_agg(who, ', ') FROM grantees WHERE grantee = relowner OR grantee IN (
                   SELECT (aclexplode(defaclacl)).grantee FROM pg_default_acl))), NULL
    FROM r
    UNION ALL
    SELECT 3, 'a', 'the grants', attname,
           string_agg(format('GRANT %s %s ON %s TO %s %s', privilege_type,
                             '(' || quote_ident(attname) || ')', name, who,
                             CASE WHEN is_grantable THEN 'WITH GRANT OPTION' END), '; '), NULL
    FROM (SELECT name, NULL::name AS attname, coalesce(relacl, acldefault('r', relowner)) AS acl
          FROM r
          UNION ALL SELECT name, attname, attacl FROM a WHERE attacl IS NOT NULL) AS lists,
         aclexplode(acl) JOIN grantees USING (grantee)
    GROUP BY attname
    UNION ALL
    SELECT 4, 's', 'the comment', NULL,
           format('COMMENT ON %s %s IS %L', $2, name, obj_description(oid, 'pg_class')), NULL
    FROM r WHERE obj_description(oid, 'pg_class') IS NOT NULL
    UNION ALL
    SELECT 4, 's', label, NULL, format('ALTER TABLE %s %s', name, action), NULL
    FROM r, LATERAL (VALUES
        ('the options', 'SET (' || array_to_string(reloptions, ', ') || ')'),
        ('the tablespace',
         (SELECT 'SET TABLESPACE ' || quote_ident(spcname)
          FROM pg_tablespace WHERE oid = reltablespace)),
        ('the replica identity', CASE relreplident WHEN 'f' THEN 'REPLICA IDENTITY FULL' END)
    ) AS settings (label, action)
    WHERE same_kind AND action IS NOT NULL
    UNION ALL
    SELECT 5, 's', format('%s of column "%s"', what, attname), attname, make, NULL
    FROM a, LATERAL (VALUES
        ('the comment', format('COMMENT ON COLUMN %s.%I IS ', name, attname) ||
                        quote_literal(col_description(attrelid, attnum))),
        ('the NOT NULL', CASE WHEN same_kind AND attnotnull AND NOT EXISTS (
             SELECT FROM pg_constraint WHERE conrelid = attrelid AND conkey = ARRAY[attnum]
                                         AND conname ^@ '_smelt_not_null_')
         THEN alter || 'SET NOT NULL' END),
        ('the statistics', CASE WHEN same_kind AND attstattarget >= 0
                                THEN alter || 'SET STATISTICS ' || attstattarget END),
        ('the default', (SELECT alter || 'SET DEFAULT ' || pg_get_expr(adbin, adrelid)
                         FROM pg_attrdef
                         WHERE same_kind AND adrelid = attrelid AND adnum = attnum))
    ) AS settings (what, make)
    WHERE make IS NOT NULL
    UNION ALL
    SELECT CASE contype WHEN 'f' THEN 8 ELSE 6 END,
           CASE WHEN confrelid = r.oid THEN 'r' ELSE 'o' END,
           format('constraint "%s"%s', conname,
                  CASE WHEN conrelid <> r.oid THEN ' of ' || conrelid::regclass END), NULL,
           concat(format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname,
                         pg_get_constraintdef(c.oid)),
                  format('; COMMENT ON CONSTRAINT %I ON %s', conname, conrelid::regclass) || note),
           format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname)
    FROM r JOIN pg_constraint c ON r.oid IN (conrelid, confrelid)
    LEFT JOIN notes ON objoid = c.oid AND classoid = 'pg_constraint'::regclass
    WHERE contype IN ('c', 'f', 'p', 'u', 'x') AND conparentid = 0 AND coninhcount = 0
      AND NOT conname ^@ '_smelt_not_null_'
    UNION ALL
    SELECT 7, 'o', format('index "%s"', i.relname), NULL,
           concat(pg_get_indexdef(i.oid), '; COMMENT ON INDEX ' || i.oid::regclass || note),
           'DROP INDEX ' || i.oid::regclass
    FROM r JOIN pg_index ON indrelid = r.oid JOIN pg_class i ON i.oid = indexrelid
    LEFT JOIN notes ON objoid = i.oid AND classoid = 'pg_class'::regclass
    WHERE NOT EXISTS (SELECT FROM pg_constraint
                      WHERE conrelid = r.oid AND conindid = i.oid AND contype <> 'f')
    UNION ALL
    SELECT 9, 'o', format('%s index "%s"', action, i.relname), NULL,
           format('ALTER TABLE %s %s %I', name, action, i.relname), ''
    FROM r JOIN pg_index ON indrelid = r.oid JOIN pg_class i ON i.oid = indexrelid,
         LATERAL (VALUES ('CLUSTER ON', indisclustered),
                         ('REPLICA IDENTITY USING INDEX', indisreplident)) AS uses (action, used)
    WHERE used
    UNION ALL
    SELECT 9, 'o', format('statistics "%s"', stxname), NULL, pg_get_statisticsobjdef(s.oid),
           format('DROP STATISTICS %s.%I', stxnamespace::regnamespace, stxname)
    FROM r JOIN pg_statistic_ext s ON stxrelid = r.oid
    UNION ALL
    SELECT 10, 'g', format('trigger "%s"', tgname), NULL,
           concat(pg_get_triggerdef(t.oid),
                  format('; ALTER TABLE %s ', name) || word || format(' TRIGGER %I', tgname),
                  format('; COMMENT ON TRIGGER %I ON %s', tgname, name) || note),
           format('DROP TRIGGER %I ON %s', tgname, name)
    FROM r JOIN pg_trigger t ON tgrelid = r.oid AND NOT tgisinternal
    LEFT JOIN modes ON mode = tgenabled::text
    LEFT JOIN notes ON objoid = t.oid AND classoid = 'pg_trigger'::regclass
    UNION ALL
    SELECT 10, 'g', format('rule "%s"', rulename), NULL,
           concat(pg_get_ruledef(w.oid),
                  format('ALTER TABLE %s ', name) || word || format(' RULE %I', rulename)),
           format('DROP RULE %I ON %s', rulename, name)
    FROM r JOIN pg_rewrite w ON ev_class = r.oid AND rulename <> '_RETURN'
    LEFT JOIN modes ON mode = ev_enabled::text
    UNION ALL
    SELECT 11, 'g', format('policy "%s"', polname), NULL,
           concat(format('CREATE POLICY %I ON %s AS %s FOR %s TO %s', polname, name,
                         CASE WHEN polpermissive THEN 'PERMISSIVE' ELSE 'RESTRICTIVE' END,
                         CASE polcmd WHEN 'r' THEN 'SELECT' WHEN 'a' THEN 'INSERT'
                                     WHEN 'w' THEN 'UPDATE' WHEN 'd' THEN 'DELETE' ELSE 'ALL' END,
                         (SELECT string_agg(who, ', ')
                          FROM grantees WHERE grantee = ANY (polroles))),
                  ' USING (' || pg_get_expr(polqual, polrelid) || ')',
                  ' WITH CHECK (' || pg_get_expr(polwithcheck, polrelid) || ')',
                  format('; COMMENT ON POLICY %I ON %s', polname, name) || note),
           format('DROP POLICY %I ON %s', polname, name)
    FROM r JOIN pg_policy p ON polrelid = r.oid
    LEFT JOIN notes ON objoid = p.oid AND classoid = 'pg_policy'::regclass
    UNION ALL
    SELECT 12, 'a', 'row security', NULL,
           format('ALTER TABLE %s %s ROW LEVEL SECURITY', name, word), NULL
    FROM r, LATERAL (VALUES ('ENABLE', relrowsecurity),
                            ('FORCE', relforcerowsecurity)) AS uses (word, used)
    WHERE used
    UNION ALL
    SELECT 13, 'g', label, NULL, NULL, NULL FROM (
        SELECT 'partitioning or inheritance' FROM r
        WHERE relkind = 'p' OR EXISTS (SELECT FROM pg_inherits WHERE r.oid IN (inhrelid, inhparent))
        UNION ALL
        SELECT format('publication "%s"', pubname)
        FROM r JOIN pg_publication_rel ON prrelid = r.oid JOIN pg_publication p ON p.oid = prpubid
        UNION ALL
        SELECT format('the generated values of column "%s"', attname)
        FROM a WHERE attidentity <> '' OR attgenerated <> ''
        UNION ALL
        SELECT format('the security label of "%s"', provider)
        FROM r JOIN pg_seclabel ON objoid = r.oid AND classoid = 'pg_class'::regclass
    ) AS fixtures (label)
) AS attachments
ORDER BY step, label, attname
