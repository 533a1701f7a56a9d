- name: unit tests run on the model's engine, with nothing built
  files:
    seeds/raw/orders.csv: "id,Customer,amount,day\n1,a,1000.50,2025-01-01\n"
    models/rates.yml: "columns: {day: DATE, rate: DOUBLE, note: TEXT}"
    models/counts.sql: SELECT day, sum(id) AS ids FROM smelt.raw.orders GROUP BY day
    models/revenue.sql: |
      WITH paid AS (SELECT * FROM smelt.raw.orders WHERE amount > 0),
      per_day AS (SELECT day, sum(amount) AS revenue, avg(id) AS mean FROM paid GROUP BY day)
      SELECT per_day.day, revenue, mean, revenue / rate AS converted, note, ids
      FROM per_day
      LEFT JOIN smelt.rates ON rates.day = per_day.day
      LEFT JOIN smelt.counts ON counts.day = per_day.day
    tests/whole.sql: |
      ---
      materialization: test
      test:
        model: revenue
        inputs:
          orders: [{id: 1, amount: 4, day: 2025-03-01}, {id: 1, amount: 6.5, day: 2025-03-01},
                   {id: 2, amount: 1, day: 2025-03-01}]
          rates: [{day: 2025-03-01, rate: 3, note: 'it''s \ ok'}]
          counts: []
        expect: [{day: 2025-03-01, revenue: 11.5, mean: 1.333333, converted: 3.833333, note: 'it''s \ ok', ids: null}]
      ---
    tests/parts.sql: |
      smelt.test part AS (SELECT * FROM smelt.revenue#per_day)
      PASSING paid AS ({amount: 2, day: '2025-03-01'}) EXPECT ({day: '2025-03-01', revenue: 2})
      smelt.test wrong AS (SELECT * FROM smelt.revenue#per_day)
      PASSING orders AS ({amount: 2}) EXPECT ({revenue: 2.001})
  steps:
    - {run: test, exit: 1, says: [ok test whole, ok test part, FAIL test wrong, "- expected 2.001"]}

- name: a unit test cannot write
  engines: [postgres]
  files:
    models/m.sql: WITH gone AS (DELETE FROM main.kept RETURNING id) SELECT * FROM gone
    tests/t.sql: "---\nmaterialization: test\ntest: {model: m, expect: [{id: 1}]}\n---\n"
  steps:
    - sql: CREATE SCHEMA IF NOT EXISTS main; CREATE TABLE main.kept AS SELECT 1 AS id
      run: test
      exit: 1
      says: read-only
      rows: {SELECT id FROM main.kept: [[1]]}

- name: functions are inlined
  files:
    seeds/prices.csv: "id,price\n1,10\n2,20\n"
    models/f.sql: |
      smelt.define price_of(wanted) AS (SELECT max(price) FROM smelt.prices WHERE id = wanted)
      smelt.define shifted(t, step = 1) AS (WITH base AS (SELECT step AS n) SELECT t.id + base.n AS id FROM t, base)
    models/m.sql: |
      WITH base AS (SELECT id - 1 AS id FROM smelt.prices)
      SELECT id, smelt.price_of(shifted.id) AS qualified FROM smelt.shifted(base)
    models/bare.sql: SELECT id, smelt.price_of(id) AS price FROM smelt.m
  steps:
    - run: build -s +m
      rows: {SELECT * FROM main.m ORDER BY 1: [[1, 10], [2, 20]]}
    - run: build -s bare
      rows: {SELECT * FROM main.bare ORDER BY 1: [[1, 10], [2, 20]]}
