- library: &library
    functions/lib.sql: |
      smelt.define ratio(top: Expr<Numeric>, bottom: Expr<Numeric>, fallback = 0) -> Expr<Double> AS (
        COALESCE(CAST(top AS DOUBLE) / NULLIF(bottom, 0), fallback)
      )
      smelt.define recent(source: TableExpr, since: Expr<Date>) -> TableExpr AS (
        SELECT source.* FROM source WHERE day >= since -- inclusive
      );
      smelt.define times(a, b = a) AS (a * b)
    seeds/days.csv: "day,n\n2025-01-01,1\n2025-02-01,2\n2025-03-01,3\n"

- name: scalar calls
  files:
    <<: *library
    models/m.sql: |
      SELECT smelt.functions.ratio(1, 4), smelt.functions.ratio(1, 0), smelt.functions.ratio(1, fallback => -1, bottom => 0),
             smelt.functions.times(1 + 2, 3 + 4), 100 // smelt.functions.times(2, 5), smelt.functions.times(-3),
             smelt.functions.times(smelt.functions.times(2), len([1, 2, 3])), smelt.functions.times((SELECT max(n) FROM smelt.days), 2)
  steps:
    - {run: build, rows: {FROM m: [["0.25", "0.0", "-1.0", 21, 10, 9, 12, 6]]}}

- name: a parameter is replaced only where it is a value
  files:
    models/m.sql: |
      smelt.define f(day, date, n) AS (
        SELECT concat_ws(' ', 'n', t.n, "n", N, {n: n}.n, extract(day FROM date), [7, 8, 9][n:n]::TEXT,
                         (DATE '2025-01-01' + INTERVAL 1 day)::date, (date + INTERVAL n DAY)::DATE,
                         day, (SELECT 5 AS n), (SELECT 6 n)) -- n
        FROM (SELECT 4 AS n) AS t
      )
      SELECT smelt.f(9, DATE '2025-01-31', 1 + 1) AS x
  steps:
    - run: build
      rows: {FROM m: [["n 4 4 2 2 31 [8] 2025-01-02 2025-02-02 9 5 6"]]}

- name: tables of every kind as arguments
  files:
    <<: *library
    functions/more.sql: |
      smelt.define latest(t) AS (FROM smelt.functions.recent(t, '2025-03-01'))
      smelt.define all_days(t = smelt.days) AS (SELECT d.n FROM t AS d)
    models/by_address.sql: SELECT recent.n FROM smelt.functions.recent(smelt.days, DATE '2025-02-01')
    models/by_cte.sql: WITH c AS (FROM smelt.days) SELECT r.n FROM smelt.functions.recent(since => '2025-03-01', source => c) r
    models/by_query.sql: SELECT n FROM smelt.functions.recent((FROM smelt.days WHERE n < 3), '2025-02-01')
    models/by_call.sql: SELECT n FROM smelt.functions.latest(smelt.functions.recent(smelt.days, '2025-01-01'))
    models/by_default.sql: SELECT sum(n) FROM smelt.functions.all_days()
  steps:
    - {run: run -s by_default, rows: {FROM by_default: [[6]]}}
    - {run: build, rows: {FROM by_address: [[2], [3]], FROM by_cte: [[3]], FROM by_query: [[2]], FROM by_call: [[3]]}}

- name: a CTE in a function does not hide the one passed in
  files:
    functions/f.sql: |
      smelt.define plus_ten(t: TableExpr<{n: Integer, price: Decimal(9, 2)}>) AS (
        WITH base AS (SELECT 10 AS n) SELECT t.n + base.n AS n FROM t, base
      )
    models/m.sql: WITH base AS (SELECT 1 AS n, 1.5 AS price) FROM smelt.functions.plus_ten(base)
  steps:
    - {run: build, rows: {FROM m: [[11]]}}

- name: a subquery in a function does not capture the caller's columns
  files:
    seeds/prices.csv: "id,price\n1,10\n2,20\n3,30\n"
    models/f.sql: |
      smelt.define price_of(wanted) AS (SELECT max(price) FROM smelt.prices p WHERE p.id = wanted)
      smelt.define mixed(n) AS (
        [n IN (SELECT id FROM smelt.prices WHERE id <> n), EXISTS (FROM smelt.prices WHERE id > n)]
      )
      smelt.define above(n) AS (ARRAY(SELECT id FROM smelt.prices WHERE id > n ORDER BY id DESC))
      smelt.define share(x, id_of) AS (sum(x) / (SELECT smelt.price_of(id_of) FROM (SELECT 3 AS id)))
      smelt.define total(col) AS (SELECT sum(col) FROM smelt.prices)
      smelt.define only(condition) AS (FROM smelt.prices WHERE condition)
    models/m.sql: |
      SELECT smelt.price_of(id), smelt.price_of(p.id + 1), smelt.mixed(id), smelt.above(id), smelt.share(5, id),
             (SELECT count(*) FROM smelt.only(price > 10)), smelt.total(id)
      FROM (VALUES (1), (2)) AS p (id) GROUP BY id ORDER BY id
  steps:
    - run: build
      rows: {FROM m: [[10, 20, "[false, true]", "[3, 2]", "0.5", 2, 6], [20, 30, "[false, true]", "[3]", "0.25", 2, 6]]}
    - run: validate

- name: aggregates take a window, and externs become bare names
  files:
    models/util/f.sql: |
      smelt.define total(x) AS (sum(x))
      smelt.extern replace(text: Expr<Text>, old: Expr<Text>, new = '') -> Expr<Text>
      smelt.extern range(stop) -> TableExpr
    models/m.sql: |
      SELECT smelt.util.total(i) OVER (ORDER BY i), smelt.util.replace(old => 'b', text => 'abc'), smelt.replace('a', 'a', 'z')
      FROM smelt.range(3) AS t(i) ORDER BY i DESC LIMIT 1
  steps:
    - {run: build, rows: {FROM m: [[3, ac, z]]}}
    - {run: compile, holds: {target/compiled/m.sql: "replace('abc', 'b', '')"}}

- name: bad calls show the call and the definition
  files:
    <<: *library
    models/m.sql: |
      SELECT smelt.functions.ratio(1),
        smelt.functions.ratio(1, 2, 3, 4),
        smelt.functions.ratio(1, botom => 2),
        smelt.functions.ratio(1, top => 2),
        smelt.functions.ratio(top => 1, 2),
        smelt.functions.ratio,
        smelt.ratio(1, 2)
      FROM smelt.days(1)
  steps:
    - run: build
      exit: 2
      says: ["m.sql:1:8", lacks the argument "bottom", "lib.sql:1:14", "m.sql:2:34", takes 3, "m.sql:3:28",
             did you mean "bottom", given twice, follows one with a name, needs brackets,
             did you mean "smelt.functions.ratio", "is a seed, not a function"]

- name: an engine's error inside a function shows both places
  files:
    functions/f.sql: "smelt.define f(x) AS (\n  x + nope\n)"
    models/m.sql: "SELECT 1,\n  smelt.functions.f(1)"
  steps:
    - {run: build, exit: 1, says: ["models/m.sql:2:3", "functions/f.sql:2:7", nope]}

- name: malformed declarations
  files:
    functions/f.sql: |
      smelt.define a(x, X) AS (x)
      smelt.define b(x: Expr<Integer) AS (x)
      smelt.define c(x) (x)
      smelt.define d(x = ) AS (x)
      smelt.define e() AS ()
      smelt.define good() AS (1) stray
      smelt.define f(t: TableExpr<{id}>) AS (FROM t)
      smelt.define g() AS (1
    models/m.sql: SELECT smelt.functions.a(1), smelt.functions.good()
  steps:
    - run: ls
      exit: 2
      says: ["f.sql:1:19", "f.sql:2:19", "f.sql:3:19", "f.sql:4:20", "f.sql:5:21", "f.sql:6:28", "f.sql:7:30", "f.sql:8:21"]
      never: m.sql

- name: a cycle of calls
  files:
    functions/f.sql: |
      smelt.define a(x) AS (smelt.functions.b(x))
      smelt.define b(x) AS (smelt.functions.a(x))
  steps:
    - {run: ls, exit: 2, says: "functions.a -> functions.b -> functions.a"}

- name: runaway inlining is refused
  files:
    models/f.sql: |
      smelt.define a(x) AS (x + x + x + x + x + x + x + x)
      smelt.define b(x) AS (smelt.a(smelt.a(smelt.a(smelt.a(x)))))
    models/m.sql: SELECT smelt.b(smelt.b(smelt.b(smelt.b(1))))
  steps:
    - {run: compile, exit: 1, says: ["m.sql:1:8", limit of 8 MiB]}

- name: a lambda's variable captures no argument, and hides a parameter
  files:
    smelt.yml: |
      default_materialization: table
      targets: {dev: {type: duckdb, database: target/dev.duckdb, settings: {lambda_syntax: ENABLE_SINGLE_ARROW}}}
    models/t.csv: "x,i\n10,100\n"
    models/f.sql: |
      smelt.define arrow(l, k) AS (list_transform(l, x -> x + k))
      smelt.define pair(l, k) AS (l.list_transform((x, i) -> x + i + k))
      smelt.define keyword(l, k) AS (list_transform(l, lambda x, i: x * i + k))
      smelt.define listed(x, k) AS ([x + k FOR x IN x IF x < k])
      smelt.define hidden(l, x) AS (list_sum(list_transform(l, x -> x + 1)) + x)
      smelt.define nested(l) AS (list_transform(l, x -> smelt.arrow([0], x)[1]))
    models/m.sql: |
      SELECT smelt.arrow([1], x)[1] AS a, smelt.pair([1], i)[1] AS b, smelt.keyword([2], x + i)[1] AS c,
        smelt.listed([1, 50], x)[-1] AS d, smelt.hidden([1], x := 5) AS e, smelt.nested([3])[1] AS f
      FROM smelt.t
  steps:
    - run: build
      rows: {FROM m: [[11, 102, 112, 11, 7, 3]]}

- name: each declaration may have frontmatter, and a list of items is refused
  files:
    models/f.sql: |
      ---
      description: The first
      ---
      smelt.define one() AS (1)
      ---
      description: It's the second
      ---
      smelt.define two() AS (2)
      ---
      smelt.define three() AS (3)
    models/m.sql: SELECT smelt.one() + smelt.two() + smelt.three() AS total
  steps:
    - run: build
      rows: {FROM m: [[6]]}
    - write:
        models/g.sql: "smelt.define g(items: SelectItems<Agg>) AS (SELECT items)"
      run: build
      exit: 2
      says: ["g.sql:1:23", SelectItems is not supported]

- name: an error in an argument is placed at the argument
  files:
    functions/lib.sql: |
      smelt.define twice(x) AS (x * 2)
      smelt.define broken(x) AS (x + missing)
    models/a.sql: SELECT smelt.functions.twice(nope) AS n
    models/b.sql: SELECT smelt.functions.twice(smelt.functions.broken(1)) AS n
  steps:
    - {run: run -s a, exit: 1, says: "a.sql:1:30: error", never: this definition}
    - {run: run -s b, exit: 1, says: ["b.sql:1:30: error", "lib.sql:2:32"]}
