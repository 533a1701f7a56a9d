- shop: &shop
    seeds/raw/orders.csv: "id,amount,day,zip\n1,1000.50,2025-01-01,02134\n"
    models/sources/rates.yml: "columns: {day: DATE, rate: DOUBLE}"
    models/staging/orders.sql: FROM smelt.raw.orders
    models/marts/revenue.sql: |
      WITH paid AS (SELECT * FROM smelt.staging.orders WHERE amount IS NOT NULL),
      per_day AS (SELECT day, sum(amount) AS revenue, count(*) AS orders FROM paid GROUP BY day)
      SELECT day, revenue, orders, revenue / rate AS converted
      FROM per_day LEFT JOIN smelt.sources.rates USING (day) ORDER BY day DESC

- name: both forms, on one CTE
  files:
    <<: *shop
    tests/a.sql: |
      --- name: refunds_reduce_revenue ---
      materialization: test
      test:
        model: marts.revenue
        target_cte: per_day      # optional; inputs may then name the CTEs that it reads
        inputs:
          staging.orders:
            - {id: 1, amount: 40.0, day: '2025-03-01'}
            - {id: 2, amount: -15.0, day: '2025-03-01'}
        expect:
          - {day: '2025-03-01', revenue: 25.0}
        check_order: false
      ---
    tests/sql/a.sql: |
      smelt.test refunds_reduce_revenue AS (SELECT day, revenue FROM smelt.marts.revenue#per_day)
      PASSING staging.orders AS ({id: 1, amount: 40.0, day: '2025-03-01'}, {id: 2, amount: -15.0, day: '2025-03-01'})
      EXPECT ({day: '2025-03-01', revenue: 25.0})

      smelt.test from_a_cte AS (SELECT revenue.day + 1 AS next, revenue FROM smelt.marts.revenue#per_day)
      PASSING paid AS ({amount: 2, day: '2025-03-01'})
      EXPECT ({next: '2025-03-02', revenue: 2})
  steps:
    - run: test
      says: [ok test refunds_reduce_revenue, ok test sql.refunds_reduce_revenue, ok test sql.from_a_cte]
      never: warning
      absent: target/dev.duckdb

- name: the YAML form fails when it should
  files:
    <<: *shop
    tests/t.sql: |
      --- name: wrong_value ---
      materialization: test
      test: {model: revenue, target_cte: per_day, inputs: {orders: [{amount: 5, day: 2025-03-01}]}, expect: [{revenue: 5.004}]}
      ---
      --- name: missing_row ---
      materialization: test
      test: {model: revenue, target_cte: per_day, inputs: {orders: [{amount: 5}]}, expect: [{revenue: 5}, {revenue: 5}]}
      ---
      --- name: extra_row ---
      materialization: test
      test: {model: revenue, target_cte: per_day, inputs: {orders: [{amount: 77}]}, expect: []}
      ---
      --- name: misspelt_input ---
      materialization: test
      test: {model: revenue, inputs: {staging.ordres: []}, expect: []}
      ---
  steps:
    - run: test -s wrong_value
      exit: 1
      says: &wrong_value [FAIL test wrong_value, "1 expected row missing, 1 unexpected", "- expected 5.004", "+ actual 5.00"]
    - {run: test -s missing_row, exit: 1, says: &missing_row ["1 expected row missing, 0 unexpected", "- expected 5"]}
    - {run: test -s extra_row, exit: 1, says: &extra_row ["0 expected rows missing, 1 unexpected", "+ actual"]}
    - run: test -s misspelt_input
      exit: 1
      says: ["tests/t.sql:15:33", '"marts.revenue" does not read "staging.ordres"', did you mean "staging.orders"]

- name: the SQL form fails when it should
  files:
    <<: *shop
    tests/t.sql: |
      smelt.test wrong_value AS (FROM smelt.marts.revenue#per_day) PASSING orders AS ({amount: 5}) EXPECT ({revenue: 5.004})
      smelt.test missing_row AS (FROM smelt.marts.revenue#per_day) PASSING orders AS ({amount: 5}) EXPECT ({revenue: 5}, {revenue: 5})
      smelt.test extra_row AS (FROM smelt.marts.revenue#per_day) PASSING orders AS ({amount: 77}) EXPECT ()
      smelt.test misspelt_input AS (FROM smelt.marts.revenue) PASSING staging.ordres AS () EXPECT ()
  steps:
    - {run: test -s wrong_value, exit: 1, says: *wrong_value}
    - {run: test -s missing_row, exit: 1, says: *missing_row}
    - {run: test -s extra_row, exit: 1, says: *extra_row}
    - {run: test -s misspelt_input, exit: 1, says: ["tests/t.sql:4:65", did you mean "staging.orders"]}

- name: other mistakes fail the test alone
  files:
    <<: *shop
    tests/t.sql: |
      smelt.test mock_column AS (FROM smelt.staging.orders) PASSING raw.orders AS ({amout: 5}) EXPECT ()
      smelt.test result_column AS (FROM smelt.staging.orders) PASSING raw.orders AS () EXPECT ({zipp: 1})
      smelt.test no_cte AS (FROM smelt.marts.revenue#per_dya) EXPECT ()
      smelt.test too_far AS (FROM smelt.marts.revenue) PASSING raw.orders AS () EXPECT ()
      smelt.test no_expect AS (SELECT 1)
      smelt.test twice AS (FROM smelt.staging.orders) PASSING orders AS () PASSING raw.orders AS () EXPECT ()
      smelt.test bad_value AS (FROM smelt.staging.orders) PASSING orders AS ({day: 'soon'}) EXPECT ()
      smelt.test writes AS (CREATE TABLE x AS SELECT 1) EXPECT ()
      smelt.test fine AS (SELECT 1 AS x) EXPECT ({x: 1})
    tests/no_model.sql: "---\nmaterialization: test\ntest: {model: revenu, expect: []}\n---\n"
  steps:
    - run: test
      exit: 1
      says: [did you mean "amount", did you mean "zip", did you mean "per_day", does not read "raw.orders",
             has no EXPECT, mocked twice, "tests/t.sql:7:61", ERROR test writes, ok test fine, no model is called "revenu"]

- name: mocks take real types, and what is left out is NULL or empty
  files:
    <<: *shop
    tests/test_types.sql: |
      ---
      materialization: test
      test:
        model: smelt.staging.orders
        inputs:
          raw.orders: [{zip: 00501, day: 2025-03-01}, {zip: NO, id: null, amount: 1.005}]
        expect: [{zip: NO, day: null}, {zip: "00501", id: null, day: 2025-03-01}]
      ---
    tests/t.sql: |
      smelt.test typed AS (SELECT typeof(amount) AS t, day + 1 AS next FROM smelt.staging.orders)
      PASSING raw.orders AS ({amount: 1, day: '2025-03-01'})
      EXPECT ({t: 'DECIMAL(6,2)', next: DATE '2025-03-02'})
      smelt.test wider AS (FROM smelt.staging.orders)
      PASSING raw.orders AS ({id: 3000000000, amount: -123456.5}) EXPECT ({id: 3000000000, amount: -123456.5})
      smelt.test unmocked AS (FROM smelt.marts.revenue)
      PASSING staging.orders AS ({amount: 1}) EXPECT ({converted: NULL})
  steps:
    - run: test
      says: [the input "sources.rates" is not mocked]
      never: rounded

- name: a mock widens an inferred scale, and is rounded to a pinned one
  files:
    seeds/s.csv: "n,amount\n1,1000.50\n"
    models/m.sql: FROM smelt.s
    tests/t.sql: "smelt.test fine AS (FROM smelt.m) PASSING s AS ({n: 1.5, amount: 1.005}) EXPECT ({n: 1.5, amount: 1.005})"
  steps:
    - {run: test, never: rounded}
    - write: {seeds/s.yml: 'columns: {n: DOUBLE, amount: "DECIMAL(6,2)"}'}
      run: test
      exit: 1
      says: 1.005 is rounded to fit "amount"

- name: a source without columns
  files:
    models/events.yml: ""
    models/m.sql: SELECT day + 1 AS next FROM smelt.events
    tests/t.sql: |
      smelt.test dates AS (FROM smelt.m) PASSING events AS ({day: '2025-01-31'}) EXPECT ({next: '2025-02-01'})
      smelt.test blind AS (FROM smelt.m) EXPECT ()
  steps:
    - {run: test, exit: 1, says: [ok test dates, the columns of "events" are not known]}

- name: how values compare
  files:
    tests/t.sql: |
      smelt.test near AS (SELECT 1 / 3 AS x, 0.1::FLOAT AS f, 'nan'::DOUBLE AS n, sum(2) AS s)
      EXPECT ({x: 0.333333, f: 0.1, n: 'NaN', s: 2.0})
      smelt.test far AS (SELECT 1 / 3 AS x) EXPECT ({x: 0.33333})
      smelt.test large AS (SELECT 1000000.5::DOUBLE AS x) EXPECT ({x: 1000001})
      smelt.test long AS (SELECT 9007199254740993 AS x) EXPECT ({x: 9007199254740992})
      smelt.test whole AS (SELECT 3 AS x) EXPECT ({x: 2.6})
      smelt.test nulls AS (SELECT '' AS x) EXPECT ({x: NULL})
      smelt.test texts AS (SELECT '1.0' AS x) EXPECT ({x: '1'})
      smelt.test midnight AS (SELECT DATE '2025-01-01' AS x) EXPECT ({x: '2025-01-01 10:00:00'})
      smelt.test nested AS (SELECT [1, 2] AS l, {'a': true} AS s) EXPECT ({l: [1, 2], 's': {'a': true}})
      smelt.test shuffled AS (FROM (VALUES (0.1::DOUBLE + 0.2, 1), (0.3, 2)) t(x, y)) EXPECT ({x: 0.3, y: 2}, {x: 0.3, y: 1})
  steps:
    - run: test
      exit: 1
      says: [ok test near, FAIL test far, FAIL test large, FAIL test long, FAIL test whole, FAIL test nulls,
             FAIL test texts, FAIL test midnight, ok test nested, ok test shuffled]

- name: order counts when asked for
  files:
    models/m.sql: |
      SELECT * FROM (VALUES (1), (2)) AS t(n) ORDER BY n DESC

      --- name: any_order ---
      materialization: test
      test: {model: m, expect: [{n: 1}, {n: 2}]}
      ---
      --- name: right_order ---
      materialization: test
      test: {model: m, expect: [{n: 2}, {n: 1}], check_order: true}
      ---
      --- name: sql_form ---
      test: {check_order: true}
      ---
      smelt.test wrong_order AS (FROM smelt.m ORDER BY n) EXPECT ({n: 2}, {n: 1})
  steps:
    - {run: test, exit: 1, says: [ok test any_order, ok test right_order, "- expected 1 2", "+ actual 1 1"]}
    - write: {tests/t.sql: "---\ncheck_order: true\n---\nsmelt.test t AS (SELECT 1) EXPECT ()"}
      run: test
      exit: 2
      says: unknown key "check_order"

- name: inputs behind ephemeral models and functions
  files:
    seeds/n.csv: "n\n1\n"
    seeds/k.csv: "k\n1\n"
    functions/f.sql: smelt.define factor() AS (SELECT max(k) FROM smelt.k)
    models/e.sql: "---\nmaterialization: ephemeral\n---\nSELECT n + 1 AS n FROM smelt.n"
    models/m.sql: |
      SELECT e.n * smelt.functions.factor() AS x FROM smelt.e;
      smelt.test through AS (FROM smelt.m) PASSING n AS ({n: 4}) PASSING k AS ({k: 3}) EXPECT ({x: 15})
      smelt.test direct AS (FROM smelt.m) PASSING e AS ({n: 4}), k AS ({k: 3}) EXPECT ({x: 12})
      smelt.test two_models AS (SELECT m.x + e.n AS y FROM smelt.m, smelt.other AS e)
      PASSING e AS ({n: 1}) PASSING k AS ({k: 1}) EXPECT ({y: 11})
    tests/t.sql: |
      smelt.define doubled(t) AS (SELECT 2 * x AS x FROM t)
      smelt.test of_a_function AS (FROM smelt.doubled(smelt.m)) PASSING m AS ({x: 4}) EXPECT ({x: 8})
    models/other.sql: SELECT k * 10 AS n FROM smelt.k
  steps:
    - {run: build, never: warning, says: [ok test through, ok test direct, ok test two_models, ok test of_a_function],
       rows: {FROM m: [[2]]}}

- name: in a build, a failing test keeps its model from being built
  files:
    models/m.sql: "SELECT 1 AS x\nsmelt.test t AS (FROM smelt.m) EXPECT ({x: 2})"
  steps:
    - {run: build, exit: 1, says: [FAIL test t, skip view m]}
