# The edges of inference, pinned types, and the sidecars that `smelt pin` writes.
- name: integer-edges
  csv: "a,b,c,d\n2147483647,2147483648,-9223372036854775808,-9223372036854775809\n-2147483648,0,0,0\n"
  columns: {a: INTEGER, b: BIGINT, c: BIGINT, d: VARCHAR}

- name: signs-and-points
  csv: "signed,fraction,bare,code\n+5,+1.5,.5,-007\n-3,2,5.,00.5\n"
  rows: [["5", "1.5", "0.5", "-007"], ["-3", "2.0", "5.0", "00.5"]]
  quiet: true

- name: beyond-double
  csv: ["wide,huge,tiny\n0.1234567890123456789012,1e400,0.", ["1", 39], "\n"]
  columns: {wide: "DECIMAL(23,22)", huge: VARCHAR, tiny: VARCHAR}

- name: calendar-edges
  csv: "leap,not_leap,early,micros,nanos\n2000-02-29,1900-02-29,0999-01-01,2024-01-01 00:00:00.123456000,2024-01-01 00:00:00.1234567\n"
  columns: {leap: DATE, not_leap: VARCHAR, early: VARCHAR, micros: TIMESTAMP, nanos: VARCHAR}

- name: formats
  csv: "day,at,iso,n\n31.1.2024,Jan 5 2024 1:02 pm,2024-02-01,7\n"
  settings: {date_format: "%d.%m.%Y", timestamp_format: "%b %d %Y %I:%M %p"}
  rows: [["2024-01-31", "2024-01-05 13:02:00", "2024-02-01", "7"]]
  quiet: true

- name: one-cell-misses-the-format
  csv: "day\n30/01/2024\n31/01/2024\n31/02/2024\n"
  settings: {date_format: "%d/%m/%Y"}
  says: [warning, "t.csv:4", 31/02/2024]

- name: pins-that-lose-nothing
  csv: "i,m,d,f,s,any,u\n3.0,0.500,2024-1-5 0:00,0.1,-32768,1.23456,123e4567-e89b-12d3-a456-426614174000\n"
  settings:
    columns: [{name: i, type: INTEGER}, {name: m, type: "DECIMAL(2,2)"}, {name: d, type: DATE},
              {name: f, type: FLOAT}, {name: s, type: SMALLINT}, {name: any, type: DECIMAL},
              {name: u, type: UUID}]
  columns: {i: INTEGER, m: "DECIMAL(2,2)", d: DATE, f: FLOAT, s: SMALLINT, any: "DECIMAL(18,5)", u: UUID}
  rows: [["3", ".50", "2024-01-05", "0.1", "-32768", "1.23456", 123e4567-e89b-12d3-a456-426614174000]]

- name: pins-that-would-lose
  steps:
    - &lossy {csv: "x\n1\n2.6\n", settings: {default_type: INTEGER}, fails: true, says: ["t.csv:3:1"]}
    - {<<: *lossy, settings: {default_type: TINYINT}}
    - {<<: *lossy, csv: "x\n1\n32768\n", settings: {default_type: SMALLINT}}
    - {<<: *lossy, csv: "x\n1\n100\n", settings: {default_type: "DECIMAL(4,2)"}}
    - {<<: *lossy, csv: "x\n1\n16777217\n", settings: {default_type: FLOAT}}
    - {<<: *lossy, csv: "x\n1\n9007199254740993\n", settings: {default_type: DOUBLE}}
    - {<<: *lossy, csv: "x\ntrue\nyes\n", settings: {default_type: BOOLEAN}}
    - {<<: *lossy, csv: "x\n2024-01-01\n2024-01-01 10:00:00\n", settings: {default_type: DATE}}
    - {<<: *lossy, csv: "x\n31/01/2024\n01/31/2024\n", settings: {default_type: DATE}}
    - {<<: *lossy, csv: "x\n2024-01-01\n2024-01-01T10:00+02\n", settings: {default_type: TIMESTAMP}}

- name: late-cell-settles-the-spelling
  csv: ["day\n", ["01/02/2024 9:05\n", 40000], "01/13/2024 9:05\n"]
  settings: {default_type: TIMESTAMP}
  select: SELECT min(day) FROM t
  rows: [["2024-01-02 09:05:00"]]

- name: century-is-not-guessed
  csv: "day\n31-Jan-24\n"
  settings: {default_type: DATE}
  fails: true
  says: [century, "%d-%b-%y"]

- name: drift
  csv: "id,extra\n1,x\n"
  settings: {columns: [{name: id, type: INTEGER}]}
  says: [warning, "t.csv:1:4", drifted]

- name: pin-plain-types
  csv: "id,price,no,day\n1,9.50,007,2024-01-01\n"
  pin:
    columns: [{name: id, type: INTEGER}, {name: price, type: "DECIMAL(18,2)"},
              {name: "no", type: TEXT}, {name: day, type: DATE}]
  quiet: true

- name: pin-one-reading
  csv: "day;kg;sum;unsure\n01.02.2024;1,5;1.234,50;01/02/2024\n31.01.2024;2;3;03/04/2024\n"
  pin:
    decimal_separator: ","
    thousands_separator: "."
    columns: [{name: day, type: DATE, date_format: "%d.%m.%Y"}, {name: kg, type: "DECIMAL(18,1)"},
              {name: sum, type: "DECIMAL(18,2)"}, {name: unsure, type: TEXT}]
  rows: [["2024-02-01", "1.5", "1234.50", 01/02/2024], ["2024-01-31", "2.0", "3.00", 03/04/2024]]

- name: pin-two-readings-of-a-comma
  csv: "id;n\n1;1,234\n"
  pin: {columns: [{name: id, type: INTEGER}, {name: n, type: TEXT}]}

- name: pin-changes-no-number
  csv: "rate;sum\n1.250;1.234,5\n"
  pin: {columns: [{name: rate, type: "DECIMAL(18,3)"}, {name: sum, type: TEXT}]}

- name: pin-dates-without-their-zeros
  csv: "day,at\n2024-1-5,2024-01-05 9:30\n"
  pin: {columns: [{name: day, type: DATE}, {name: at, type: TIMESTAMP}]}
  rows: [["2024-01-05", "2024-01-05 09:30:00"]]

- name: few-cells-that-all-come-first
  csv: ["mean\n", ["n/a\n", 40], ["1.5\n", 1000]]
  says: [warning, "t.csv:2", 39 more]

- name: the-engines-cast-may-not-round
  steps:
    - csv: "at,sizes\n2025-03-01 10:00:00.250,\"[1.0, 2]\"\n"
      settings: 'columns: {at: TIMESTAMP(3), sizes: "INTEGER[]"}'
      rows: [["2025-03-01 10:00:00.25", "[1, 2]"]]
    - settings: 'columns: {at: TIMESTAMP_S, sizes: TEXT}'
      fails: true
      says: ["t.csv:2:1", does not fit]
    - csv: "sizes\n[1]\n[2.6]\n"
      settings: 'columns: {sizes: "INTEGER[]"}'
      fails: true
      says: ["t.csv:3:1", does not fit]

- name: no-name-of-a-type-lets-the-engine-round
  steps:
    - csv: "n\n1.23456\n"
      settings: {columns: {n: INTEGER NOT NULL}}
      fails: true
      says: ["t.csv:2:1"]
    - {settings: {columns: {n: "DECIMAL(9,2) NOT NULL"}}, fails: true, says: ["t.csv:2:1"]}
    - {settings: {columns: {n: NUMERIC UNIQUE}}, fails: true, says: ["t.csv:2:1"]}
    - {settings: {columns: {n: "DEC(9,2)"}}, fails: true, says: ["t.csv:2:1"]}
    - {settings: {columns: {n: UINT8}}, fails: true, says: ["t.csv:2:1"]}
    - {settings: {columns: {n: BIGNUM}}, fails: true, says: ["t.csv:2:1"]}
    - {settings: {columns: {n: DEC}}, rows: [["1.23456"]]}
    - {settings: {columns: {n: "DECIMAL(9,5) NOT NULL"}}, columns: {n: "DECIMAL(9,5)"}}
    - {csv: "n\n[1.5]\n", settings: {columns: {n: INT ARRAY}}, fails: true, says: ["t.csv:2:1"]}
    - {csv: "n\n[1.2345]\n", settings: {columns: {n: "DECIMAL[]"}}, fails: true, says: ["t.csv:2:1"]}
    - {csv: "n\n7\n", settings: {columns: {n: UINT8}}, columns: {n: UTINYINT}, rows: [["7"]]}

- name: no-item-of-an-array-is-rounded-or-cut
  steps:
    - csv: "n\n\"[0.5, 0.123456789]\"\n"
      settings: {columns: {n: "FLOAT[]"}}
      fails: true
      says: ["t.csv:2:"]
    - {settings: {columns: {n: "DOUBLE[]"}}, rows: [["[0.5, 0.123456789]"]]}
    - {csv: "n\n[9007199254740993]\n", fails: true, says: ["t.csv:2:"]}
    - {csv: "n\n[1e-1]\n", settings: {columns: {n: "INT[]"}}, fails: true, says: ["t.csv:2:"]}
    - {csv: "n\n[1_0.5]\n", fails: true, says: ["t.csv:2:"]}
    - {csv: "n\n\"[1.5e1, NULL, -2, 0.0]\"\n[]\n", rows: [["[15, NULL, -2, 0]"], ["[]"]]}
    - csv: "n\n\"[2024-01-31 10:00:00, 2024-02-29 11:00:00]\"\n"
      settings: {columns: {n: "DATE[]"}}
      fails: true
      says: ["t.csv:2:"]
    - {settings: {columns: {n: "TIMESTAMP[]"}}, columns: {n: "TIMESTAMP[]"}}
    - {csv: "n\n[2024-01-31 10:00:00+02]\n", fails: true, says: ["t.csv:2:"]}

- name: nothing-after-a-time-is-passed-over
  steps:
    - {csv: "t\n02:30:00 PM\n", settings: {columns: {t: TIME}}, fails: true, says: ["t.csv:2:1", "14:30:00"]}
    - {csv: "t\n02:30:00 EST\n", fails: true, says: ["t.csv:2:1"]}
    - {csv: "t\n09:00:00 17:00:00\n", fails: true, says: ["t.csv:2:1"]}
    - {csv: "t\n\"10:00:00,5\"\n", fails: true, says: ["t.csv:2:"]}
    - {csv: "t\n9:30\n14:30:00.25\n", rows: [["09:30:00"], ["14:30:00.25"]]}
    - {csv: "t\n[02:30:00 PM]\n", settings: {columns: {t: "TIME[]"}}, fails: true, says: ["t.csv:2:1"]}
    - {csv: "t\n\"[02:30:00, NULL, '14:30:00']\"\n", columns: {t: "TIME[]"}}
    - {csv: "t\n02:30:00 PM\n", settings: {columns: {t: INTERVAL}}, fails: true, says: ["t.csv:2:1"]}
    - {csv: "t\n1.3 years\n", fails: true, says: ["t.csv:2:1"]}
    - {csv: "t\n1.5 microseconds\n", fails: true, says: ["t.csv:2:1"]}
    - {csv: "t\n1.5 minutes\n2 days 10:00:00\n", rows: [["00:01:30"], ["2 days 10:00:00"]]}
    - csv: "t\n2024-01-31T10:00:00Z\n2024-01-31 10:00:00 UTC\n"
      settings: {columns: {t: TIMESTAMP_S}}
      rows: [["2024-01-31 10:00:00"], ["2024-01-31 10:00:00"]]
    - {csv: "t\n[2024-01-31 to 2024-02-29]\n", settings: {columns: {t: "DATE[]"}}, fails: true, says: [does not fit]}
    - {csv: "t\n0.123456789\n", settings: {columns: {t: FLOAT(24)}}, fails: true, says: ["t.csv:2:1"]}

- name: a-type-with-members-is-refused
  steps:
    - csv: "n\n{a: 2.6}\n"
      settings: {columns: {n: STRUCT(a INTEGER)}}
      fails: true
      says: ["t.csv:1:1", pin it as JSON]
    - csv: "n\n{a=2.6}\n"
      settings: {columns: {n: "MAP(TEXT, INTEGER)"}}
      fails: true
      says: ["t.csv:1:1", pin it as JSON]

- name: no-name-of-a-type-lets-the-engine-cut-a-time
  steps:
    - csv: "t\n2024-01-31 10:00:00.1234+02\n"
      settings: {columns: {t: TIMESTAMP(6)}}
      fails: true
      says: ["t.csv:2:1"]
    - csv: "t\n2024-01-31 10:00:00.1234+00:00\n"
      rows: [["2024-01-31 10:00:00.1234"]]
    - {settings: {columns: {t: DATETIME(3)}}, fails: true, says: ["t.csv:2:1"]}
    - {settings: {columns: {t: TIME}}, fails: true, says: ["t.csv:2:1"]}
    - {csv: "t\n10:00:00-05\n", fails: true, says: ["t.csv:2:1"]}
    - {settings: {columns: {t: TIMETZ}}, rows: [["10:00:00-05"]]}
