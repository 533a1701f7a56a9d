- name: each inferred type keeps its extremes
  files:
    seeds/t.csv: |
      id,flag,day,seen,small,big,price,ratio,wide,code
      1,true,1000-01-01,1000-01-01 00:00:00,-2147483648,-9223372036854775808,-99999999999999.9999,1.7976931348623157e308,-12345678901234567890123456789.123456789,007
      2,FALSE,9999-12-31,9999-12-31 23:59:59.999999,2147483647,9223372036854775807,0.0001,-2.2250738585072014e-308,0.000000001,010
      3,,,,,,,,,
      4,true,1999-12-31,1969-12-31 23:59:59.000001,0,0,0,0.1,10000,0
  steps:
    - run: seed
      columns:
        t: {id: INTEGER, flag: BOOLEAN, day: DATE, seen: TIMESTAMP, small: INTEGER, big: BIGINT,
            price: "DECIMAL(18,4)", ratio: DOUBLE, wide: "DECIMAL(38,9)", code: VARCHAR}
      rows:
        SELECT flag, day, seen, small, big, price, wide, code FROM t ORDER BY id:
          - [true, "1000-01-01", "1000-01-01 00:00:00", -2147483648, -9223372036854775808,
             "-99999999999999.9999", "-12345678901234567890123456789.123456789", "007"]
          - [false, "9999-12-31", "9999-12-31 23:59:59.999999", 2147483647, 9223372036854775807,
             "0.0001", "0.000000001", "010"]
          - [null, null, null, null, null, null, null, null]
          - [true, "1999-12-31", "1969-12-31 23:59:59.000001", 0, 0, "0.0000", "10000.000000000", "0"]
        ? SELECT id FROM t WHERE ratio IN (1.7976931348623157e308, -2.2250738585072014e-308, 1e-1)
          ORDER BY id
        : [[1], [2], [4]]

- name: text and names stay text
  files:
    seeds/t.csv: |
      id,"It's ""a"" `name`; --"
      1,"it's ""quoted"""
      2,C:\temp\new\N
      3,${x} $1 %s
      4,żółć 日本語 🙂
      5,"two
      lines	and a tab"
      6,\.
      7,'); DROP TABLE t; --
  steps:
    - run: seed
      columns: {t: {id: INTEGER, "It's \"a\" `name`; --": VARCHAR}}
      rows:
        SELECT * FROM t ORDER BY id:
          - [1, "it's \"quoted\""]
          - [2, 'C:\temp\new\N']
          - [3, "${x} $1 %s"]
          - [4, żółć 日本語 🙂]
          - [5, "two\nlines\tand a tab"]
          - [6, '\.']
          - [7, "'); DROP TABLE t; --"]

- name: a reload follows the file and a bad file keeps the table
  files:
    seeds/t.csv: "id,name\n1,a\n"
    models/v.sql: SELECT id FROM smelt.t
  steps:
    - run: build
    - write: {seeds/t.csv: "id,name,price\n1,a,1.5\n2,b,2.5\n"}
      run: seed
      rows: &loaded
        SELECT * FROM t ORDER BY id: [[1, a, 1.5], [2, b, 2.5]]
        SELECT * FROM v ORDER BY id: [[1], [2]]
    - write: {seeds/t.csv: "id,name,price\n1,a,1.5,extra\n"}
      run: seed
      exit: 1
      rows: *loaded
    - write: {seeds/t.csv: "id,name,price\n"}
      run: seed
      rows: {SELECT count(*) FROM t: [[0]]}

- name: a table that someone changed is restored
  files: {seeds/t.csv: "id\n1\n"}
  steps:
    - run: seed
    - sql: INSERT INTO t VALUES (2)
      run: seed
      rows: {SELECT * FROM t: [[1]]}

- name: a stranger's table needs --adopt
  files: {seeds/users.csv: "id\n1\n"}
  steps:
    - sql: CREATE SCHEMA IF NOT EXISTS main
    - sql: CREATE TABLE main.users AS SELECT 7 AS id
      run: seed
      exit: 1
      says: --adopt
      rows: {SELECT * FROM users: [[7]]}
    - run: seed --adopt
      rows: {SELECT * FROM users: [[1]]}

- name: a seed that fails its test never goes live
  files:
    seeds/t.csv: "id\n1\n2\n"
    seeds/t.yml: "columns: [{name: id, tests: [unique, not_null]}]"
  steps:
    - run: build
    - write: {seeds/t.csv: "id\n3\n3\n"}
      run: build
      exit: 1
      rows: {SELECT * FROM t ORDER BY id: [[1], [2]]}
