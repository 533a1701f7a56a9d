- name: types-as-dbt
  csv: "i,m,w,b,d,ts,iso,none,s\n1,19.90,3.00,true,2020-03-01,2020-03-01 10:00:00,2020-03-01T10:00:00,, tin \n"
  columns: {i: INTEGER, m: DOUBLE, w: INTEGER, b: BOOLEAN, d: DATE, ts: TIMESTAMP, iso: TIMESTAMP, none: INTEGER,
      s: VARCHAR}
  rows: [["1", "19.9", "3", "true", "2020-03-01", "2020-03-01 10:00:00", "2020-03-01 10:00:00", null, " tin "]]

- name: column-types
  csv: "iso,dial\nDE,49\n"
  settings: {column_types: {iso: varchar(2), dial: varchar(8)}}
  columns: {iso: VARCHAR, dial: VARCHAR}
  rows: [["DE", "49"]]

- name: delimiter
  csv: "id|label\n1|tin\n2|jar\n"
  settings: {delimiter: '|'}
  columns: {id: INTEGER, label: VARCHAR}
  rows: [["1", "tin"], ["2", "jar"]]

- name: declared-type-is-the-engines-cast
  csv: "price,flag\n1.239,t\n"
  settings: {column_types: {price: 'numeric(6,2)', flag: boolean}}
  columns: {price: 'DECIMAL(6,2)', flag: BOOLEAN}
  rows: [["1.24", "true"]]

- name: null-word-in-text
  csv: "id,tag\n1,null\n2,x\n"
  columns: {id: INTEGER, tag: VARCHAR}
  rows: [["1", "null"], ["2", "x"]]

- name: insert-mode
  csv: "id,tag,qty\n1,null,4\n2,x\n"
  settings: {fast: false}
  columns: {id: INTEGER, tag: VARCHAR, qty: INTEGER}
  rows: [["1", null, "4"], ["2", "x", null]]

- name: duplicate-header
  csv: "qty,qty\n1,2\n"
  columns: {qty: INTEGER, qty_2: INTEGER}
  rows: [["1", "2"]]

- name: leading-zeros
  csv: "site,zip\nA,02134\nB,90210\n"
  columns: {site: VARCHAR, zip: VARCHAR}
  rows: [["A", "02134"], ["B", "90210"]]

- name: over-32-bits
  csv: "n\n6000000000\n"
  columns: {n: BIGINT}
  rows: [["6000000000"]]

- name: underscore-code
  csv: "lot\n12_34\n"
  columns: {lot: VARCHAR}
  rows: [["12_34"]]

- name: null-word-in-numbers
  csv: "id,qty\n1,5\n2,NULL\n"
  columns: {id: INTEGER, qty: INTEGER}
  rows: [["1", "5"], ["2", null]]

- name: offset-kept
  csv: "at\n2031-03-09T10:00:00+05:30\n"
  columns: {at: TIMESTAMP WITH TIME ZONE}
  rows: [["2031-03-09 04:30:00+00"]]

- name: semicolons
  csv: "id;label\n1;tin\n2;jar\n"
  columns: {id: INTEGER, label: VARCHAR}
  rows: [["1", "tin"], ["2", "jar"]]

- name: columns-swapped
  steps:
    - csv: "width,height\n10,99\n"
      columns: {width: INTEGER, height: INTEGER}
      rows: [["10", "99"]]
    - csv: "height,width\n99,10\n"
      columns: {height: INTEGER, width: INTEGER}
      rows: [["99", "10"]]

- name: integers-become-fractions
  steps:
    - csv: "rate\n2\n"
      columns: {rate: INTEGER}
      rows: [["2"]]
    - csv: "rate\n2.6\n"
      columns: {rate: DOUBLE}
      rows: [["2.6"]]

- name: new-column-types-apply
  steps:
    - csv: "bin\n42\n"
      columns: {bin: INTEGER}
      rows: [["42"]]
    - settings: {column_types: {bin: varchar}}
      columns: {bin: VARCHAR}
      rows: [["42"]]

- name: failed-full-refresh-keeps-table
  steps:
    - csv: "id,label\n1,tin\n2,jar\n"
      columns: {id: INTEGER, label: VARCHAR}
      rows: [["1", "tin"], ["2", "jar"]]
    - csv: "id,label\nmany,tin\n"
      settings: {column_types: {id: integer}}
      flags: [--full-refresh]
      columns: {id: INTEGER, label: VARCHAR}
      rows: [["1", "tin"], ["2", "jar"]]
      fails: true
      says: ["many"]

- name: dates-as-dbt-reads-them
  csv: "day,utc,fraction\n2020-3-1,2020-03-01T10:00:00.5Z,2020-03-01 10:00:00.5\n"
  columns: {day: DATE, utc: TIMESTAMP, fraction: VARCHAR}
  rows: [["2020-03-01", "2020-03-01 10:00:00.5", "2020-03-01 10:00:00.5"]]
  quiet: true

- name: spaces-and-bare-separators
  csv: "n,,tag\n 1 , , \n,,\n\n"
  columns: {n: INTEGER, b: INTEGER, tag: INTEGER}
  rows: [["1", null, null], [null, null, null]]

- name: cell-of-spaces-in-text
  steps:
    - {csv: "id,tag\n1,x\n2, \n", rows: [["1", x], ["2", " "]]}
    - {settings: {fast: false}, rows: [["1", x], ["2", null]]}

- name: codes-get-a-note
  csv: "zip\n02134\n"
  says: ["t.csv:2", column_types]
  quiet: true

- name: rounding-warns
  csv: "price\n1.20\n1.239\n"
  settings: {column_types: {PRICE: "numeric(6,2) not null", cost: int}}
  rows: [["1.20"], ["1.24"]]
  says: ["t.csv:3:1", rounded, 'no column "cost"']

- name: word-in-declared-numbers-has-its-line
  csv: "n\n1\nmany\n"
  settings: {column_types: {n: integer}}
  fails: true
  says: ["t.csv:3:1", many]

- name: what-the-engines-cast-would-lose-gets-a-warning
  steps:
    - {csv: "t\n02:30:00 PM\n", settings: {column_types: {t: time}}, says: ["t.csv:2:1", may be rounded or cut]}
    - {csv: "t\n14:30:00\n", quiet: true}
    - {csv: "t\n2024-01-31 10:00:00.6\n", settings: {column_types: {t: timestamp_s}}, says: [may be rounded]}
    - {csv: "t\n2024-01-31 10:00:00.1234567\n", settings: {column_types: {t: timestamp}}, says: [may be rounded]}
    - {csv: "t\n2024/01/31 10:00:00\n", settings: {column_types: {t: date}}, says: [may be rounded]}
    - {csv: "t\n2024/01/31 00:00:00\n", quiet: true}
    - {csv: "t\n2024-01-31 10:00:00 Europe/Paris\n", settings: {column_types: {t: timestamptz}}, quiet: true}
    - {csv: "t\n[1.5]\n", settings: {column_types: {t: "integer[]"}}, says: [may be rounded]}
    - {csv: "t\n1_000\n", settings: {column_types: {t: integer}}, quiet: true}
    - {csv: "t\n1.23456\n", settings: {column_types: {t: numeric}, fast: false}, says: [is rounded]}
    - {csv: "t\n{a=1.5}\n", settings: {column_types: {t: "map(text, int)"}}, says: [may round them]}
