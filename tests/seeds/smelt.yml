- name: type-ladder
  csv: "b,d,ts,i,m,f,s\nTRUE,2025-01-01,2025-01-01 12:00:00,42,3.14,1.5e10,x\nfalse,1000-12-31,2025-01-01 12:00:00.25,-7,-10.5,2,y\n"
  columns: {b: BOOLEAN, d: DATE, ts: TIMESTAMP, i: INTEGER, m: 'DECIMAL(4,2)', f: DOUBLE, s: VARCHAR}
  rows: [["true", "2025-01-01", "2025-01-01 12:00:00", "42", "3.14", "15000000000.0", "x"], ["false", "1000-12-31", "2025-01-01 12:00:00.25", "-7", "-10.50", "2.0", "y"]]
  quiet: true

- name: documented-fallbacks
  csv: "t,z,pi\n2025-01-10T08:00:00,2025-01-10 08:00:00Z,3.14159\n"
  columns: {t: VARCHAR, z: VARCHAR, pi: DOUBLE}
  rows: [["2025-01-10T08:00:00", "2025-01-10 08:00:00Z", "3.14159"]]
  quiet: true

- name: empty-is-null
  csv: "n,d,s,none\n4,2031-03-09,a,\n,2031-03-10,\"\",\n6,,,\n"
  columns: {n: INTEGER, d: DATE, s: VARCHAR, none: VARCHAR}
  rows: [["4", "2031-03-09", "a", null], [null, "2031-03-10", null, null], ["6", null, null, null]]

- name: leading-zeros
  csv: "zip,phone,n\n02134,+4930123,0\n90210,+3312345,10\n"
  columns: {zip: VARCHAR, phone: VARCHAR, n: INTEGER}
  rows: [["02134", "+4930123", "0"], ["90210", "+3312345", "10"]]
  quiet: true

- name: exponent-or-code
  csv: "n,gate\n1e3,12E3\n1.2E+2,4E2\n"
  columns: {n: DOUBLE, gate: VARCHAR}
  rows: [["1000.0", "12E3"], ["120.0", "4E2"]]

- name: over-32-bits
  csv: "n\n512\n9223372036854775807\n"
  columns: {n: BIGINT}
  rows: [["512"], ["9223372036854775807"]]

- name: over-64-bits
  csv: "sim\n89440000111122223331\n89440000111122223332\n"
  columns: {sim: VARCHAR}
  rows: [["89440000111122223331"], ["89440000111122223332"]]

- name: double-only-without-loss
  csv: "kept,wide\n0.12345678901234568,12345678901234567.89\n51.507351,1.50\n"
  columns: {kept: DOUBLE, wide: 'DECIMAL(19,2)'}
  rows: [["0.12345678901234568", "12345678901234567.89"], ["51.507351", "1.50"]]

- name: words-stay-text
  csv: "a,b,c,d\nNA,yes,12_34,Nan\nNone,no,7_001,Inf\n"
  columns: {a: VARCHAR, b: VARCHAR, c: VARCHAR, d: VARCHAR}
  rows: [["NA", "yes", "12_34", "Nan"], ["None", "no", "7_001", "Inf"]]

- name: late-decimal
  csv: ["kg\n", ["3\n", 300000], "2.6\n"]
  columns: {kg: 'DECIMAL(2,1)'}
  count: 300001
  last: ["2.6"]

- name: late-quote
  csv: ["id,label\n", ["1,pipe\n", 300000], "2,\"6\"\" pipe,\nbent\"\n"]
  columns: {id: INTEGER, label: VARCHAR}
  count: 300001
  last: ["2", "6\" pipe,\nbent"]

- name: one-cell-blocks-a-type
  csv: ["id,qty\n", ["1,5\n", 40], "2,n/a\n"]
  columns: {id: INTEGER, qty: VARCHAR}
  says: ["warning", "t.csv:42", "qty", "n/a"]
  count: 41
  last: ["2", "n/a"]

- name: impossible-date
  csv: "day\n2025-02-27\n2025-02-28\n2025-02-30\n"
  columns: {day: VARCHAR}
  rows: [["2025-02-27"], ["2025-02-28"], ["2025-02-30"]]
  says: ["warning", "t.csv:4"]

- name: other-date-spelling
  csv: "day\n31.01.2024\n01.02.2024\n"
  columns: {day: VARCHAR}
  rows: [["31.01.2024"], ["01.02.2024"]]
  says: ["warning", "date_format"]

- name: decimal-comma-unset
  csv: "item;kg\nflour;1,5\nsalt;0,25\n"
  columns: {item: VARCHAR, kg: VARCHAR}
  rows: [["flour", "1,5"], ["salt", "0,25"]]
  says: ["warning", "decimal_separator"]

- name: header-only
  csv: "sku,label\n"
  columns: {sku: VARCHAR, label: VARCHAR}
  rows: []

- name: bom-and-line-ends
  csv: "\ufeffid,label\r\n1,tin\n2,jar\r"
  columns: {id: INTEGER, label: VARCHAR}
  rows: [["1", "tin"], ["2", "jar"]]
  quiet: true

- name: semicolons
  csv: "id;label\n1;tin, big\n2;jar\n"
  columns: {id: INTEGER, label: VARCHAR}
  rows: [["1", "tin, big"], ["2", "jar"]]
  quiet: true

- name: excel-sep-line
  csv: "sep=;\r\nid;label\r\n1;tin\r\n2;jar\r\n"
  columns: {id: INTEGER, label: VARCHAR}
  rows: [["1", "tin"], ["2", "jar"]]

- name: empty-rows
  csv: "id,label\n1,tin\n\n   \n,\n2,jar\n,\n\n"
  columns: {id: INTEGER, label: VARCHAR}
  rows: [["1", "tin"], ["2", "jar"]]

- name: spaces
  csv: "id , label \n 1, tin \n2, \" jar, big \"\n"
  columns: {id: INTEGER, label: VARCHAR}
  rows: [["1", "tin"], ["2", " jar, big "]]

- name: trailing-separator
  csv: "id,label,\n1,tin,\n2,jar,\n"
  columns: {id: INTEGER, label: VARCHAR}
  rows: [["1", "tin"], ["2", "jar"]]

- name: title-rows
  csv: "Stock list,\n,\nid,label\n1,tin\n2,jar\n"
  columns: {id: INTEGER, label: VARCHAR}
  rows: [["1", "tin"], ["2", "jar"]]
  says: ["t.csv:1"]

- name: title-without-gap
  csv: "Stock list\nid,label\n1,tin\n2,jar\n"
  fails: true
  says: ["t.csv:", "skip_rows"]

- name: stray-quote
  csv: "id,label\n1,6\" pipe\n2,C:\\new\\\n"
  columns: {id: INTEGER, label: VARCHAR}
  rows: [["1", "6\" pipe"], ["2", "C:\\new\\"]]

- name: awkward-headers
  csv: "order,Unit Price,\"size\"\" in\"\n1,2,3\n"
  columns: {order: INTEGER, Unit Price: INTEGER, size" in: INTEGER}
  rows: [["1", "2", "3"]]

- name: unnamed-column
  csv: ",label\n0,tin\n1,jar\n"
  columns: {column_1: INTEGER, label: VARCHAR}
  rows: [["0", "tin"], ["1", "jar"]]
  says: ["warning"]

- name: long-cell
  csv: ["id,blob\n1,", ["x", 300000], "\n"]
  columns: {id: INTEGER, blob: VARCHAR}
  rows: [["300000"]]
  select: "SELECT length(blob)::VARCHAR FROM main.t"

- name: row-too-long
  csv: "id,label\n1,\"a\nb\"\n2,jar,oops\n"
  fails: true
  says: ["t.csv:4"]

- name: row-too-short
  csv: "id,label,qty\n1,tin,4\n2,jar\n"
  fails: true
  says: ["t.csv:3"]

- name: unclosed-quote
  csv: "id,label\n1,\"tin\n2,jar\n"
  fails: true
  says: ["t.csv:2", "quote"]

- name: duplicate-header
  csv: "qty,label,QTY\n1,tin,2\n"
  fails: true
  says: ["t.csv:1", "qty"]

- name: empty-file
  csv: ""
  fails: true
  says: ["t.csv", "empty"]

- name: not-utf8
  steps:
    - csv: "id,label\n1,tin\n2,Köln\n"
      saved_as: "cp1252"
      fails: true
      says: ["t.csv:3", "encoding"]
    - settings: {encoding: windows-1252}
      columns: {id: INTEGER, label: VARCHAR}
      rows: [["1", "tin"], ["2", "Köln"]]

- name: pinned-types
  csv: "zip,at,n,note\n1234,2025-01-10T08:00:00,5,7\n"
  settings: {columns: [{name: zip, type: TEXT}, {name: AT, type: TIMESTAMP}, {name: n, type: DOUBLE}]}
  columns: {zip: VARCHAR, at: TIMESTAMP, n: DOUBLE, note: INTEGER}
  rows: [["1234", "2025-01-10 08:00:00", "5.0", "7"]]

- name: pinned-integer-is-64-bit
  csv: "n\n6000000000\n"
  settings: {columns: [{name: n, type: INTEGER}]}
  columns: {n: BIGINT}
  rows: [["6000000000"]]

- name: pinned-never-rounds
  csv: "price\n1.20\n1.239\n"
  settings: {columns: [{name: price, type: 'DECIMAL(6,2)'}]}
  fails: true
  says: ["t.csv:3", "price", "1.239"]

- name: pinned-typo
  csv: "bin\n1\n"
  settings: {columns: [{name: bim, type: TEXT}]}
  fails: true
  says: ["bim", "bin"]

- name: pinned-date-one-reading
  csv: "day\n01/02/2024\n31/01/2024\n"
  settings: {columns: [{name: day, type: DATE}]}
  columns: {day: DATE}
  rows: [["2024-02-01"], ["2024-01-31"]]

- name: pinned-date-two-readings
  steps:
    - csv: "day\n03/04/2020\n"
      settings: {columns: [{name: day, type: DATE}]}
      fails: true
      says: ["date_format"]
    - settings: {columns: [{name: day, type: DATE}], date_format: '%d/%m/%Y'}
      columns: {day: DATE}
      rows: [["2020-04-03"]]

- name: european-numbers
  csv: "item;kg\nflour;1.234,5\nsalt;0,25\n"
  settings: {decimal_separator: ',', thousands_separator: .}
  columns: {item: VARCHAR, kg: 'DECIMAL(6,2)'}
  rows: [["flour", "1234.50"], ["salt", "0.25"]]
  quiet: true

- name: null-values
  csv: "id,qty\n1,n/a\n2,5\n"
  settings: {null_values: [n/a]}
  columns: {id: INTEGER, qty: INTEGER}
  rows: [["1", null], ["2", "5"]]
  quiet: true

- name: all-text
  csv: "n,b\n1,true\n"
  settings: {default_type: TEXT}
  columns: {n: VARCHAR, b: VARCHAR}
  rows: [["1", "true"]]

- name: not-nullable
  csv: "id,label\n1,tin\n,jar\n"
  settings: {columns: [{name: id, type: INTEGER, nullable: false}, {name: label, type: TEXT}]}
  fails: true
  says: ["t.csv:3", "id"]

- name: columns-change
  steps:
    - csv: "id,label\n1,tin\n2,jar\n"
      columns: {id: INTEGER, label: VARCHAR}
      rows: [["1", "tin"], ["2", "jar"]]
    - csv: "title,id,qty\ntin,1,4\n"
      columns: {title: VARCHAR, id: INTEGER, qty: INTEGER}
      rows: [["tin", "1", "4"]]

- name: failed-load-keeps-table
  steps:
    - csv: "id,label\n1,tin\n2,jar\n"
      columns: {id: INTEGER, label: VARCHAR}
      rows: [["1", "tin"], ["2", "jar"]]
    - csv: "id,label\n1,tin\n2,jar,x\n"
      columns: {id: INTEGER, label: VARCHAR}
      rows: [["1", "tin"], ["2", "jar"]]
      fails: true

- name: table-edited-by-hand
  steps:
    - csv: "id,label\n1,tin\n2,jar\n"
      columns: {id: INTEGER, label: VARCHAR}
      rows: [["1", "tin"], ["2", "jar"]]
    - sql_before: "UPDATE main.t SET label = 'x' WHERE id = 2"
      columns: {id: INTEGER, label: VARCHAR}
      rows: [["1", "tin"], ["2", "jar"]]

- name: foreign-table
  steps:
    - csv: "id,label\n1,tin\n2,jar\n"
      sql_before: "CREATE TABLE main.t AS SELECT 1 AS x"
      columns: {x: INTEGER}
      rows: [["1"]]
      fails: true
      says: ["--adopt"]
    - flags: [--adopt]
      columns: {id: INTEGER, label: VARCHAR}
      rows: [["1", "tin"], ["2", "jar"]]

- name: view-survives
  steps:
    - csv: "id,label\n1,tin\n2,jar\n"
      columns: {id: INTEGER, label: VARCHAR}
      rows: [["1", "tin"], ["2", "jar"]]
    - csv: "id,label\n1,tin\n2,jar\n3,box\n"
      sql_before: "CREATE VIEW main.v AS FROM main.t"
      columns: {id: INTEGER, label: VARCHAR}
      rows: [["3"]]
      select: "SELECT count(*)::VARCHAR FROM main.v"
