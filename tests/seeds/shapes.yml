# Files as spreadsheets and other programs save them. Most hold the same table.
- &clean
  columns: {id: INTEGER, label: VARCHAR}
  rows: [["1", tin], ["2", jar]]
  quiet: true

- {<<: *clean, name: quoted-throughout, csv: "\"id\",\"label\"\r\n\"1\",\"tin\"\r\n\"2\",\"jar\""}
- {<<: *clean, name: tabs, csv: "id\tlabel\n1\ttin\n2\tjar\n"}
- {<<: *clean, name: bars-and-carriage-returns, csv: "id|label\r1|tin\r2|jar\r"}
- {<<: *clean, name: upper-case-ending, file: t.CSV, csv: "id,label\n1,tin\n2,jar\n"}
- {<<: *clean, name: gzip, file: t.csv.gz, csv: "id;label\n1;tin\n2;jar\n"}
- {<<: *clean, name: no-break-spaces, csv: "id\_,label\n\_1,tin\_\n2,\_\"jar\"\_\n"}
- {<<: *clean, name: blank-lines-on-top, csv: "\n \n,\nid,label\n1,tin\n2,jar\n"}
- {<<: *clean, name: empty-columns-around, csv: ",id,label,,\n,1,tin,,\n,2,jar\n"}
- <<: *clean
  name: titles-with-a-comma-over-semicolons
  csv: "Stock, May;\nDraft;\n;\nid;label\n1;tin\n2;jar\n"
  says: [lines 1 to 2]

- name: tsv-keeps-commas
  file: t.tsv
  csv: "name, first\nDoe, Jo\n"
  columns: {"name, first": VARCHAR}
  rows: [["Doe, Jo"]]

- name: other-scripts
  csv: "город;人口;شهر\nКиїв;1;تهران\n東京;2;😀\n"
  env: {LC_ALL: C}
  columns: {город: VARCHAR, 人口: INTEGER, شهر: VARCHAR}
  rows: [[Київ, "1", تهران], [東京, "2", 😀]]
  quiet: true

- name: duplicate-header-in-another-script
  csv: "Город,город\n1,2\n"
  fails: true
  says: ["t.csv:1:7"]

- name: another-time-zone
  csv: "at,zoned\n2024-03-10 02:30:00,2024-03-10 02:30:00\n"
  settings: {columns: [{name: at, type: TIMESTAMP}, {name: zoned, type: TIMESTAMPTZ}]}
  env: {TZ: America/New_York}
  rows: [["2024-03-10 02:30:00", "2024-03-10 02:30:00+00"]]

- name: rows-settle-the-separator
  csv: "id;price, net\n1;5\n2;6\n"
  columns: {id: INTEGER, "price, net": INTEGER}

- name: two-possible-separators
  steps:
    - {csv: "item;price,eur\ntin;1,5\n", fails: true, says: ["t.csv:1", delimiter]}
    - {settings: {delimiter: ";", decimal_separator: ","}, rows: [[tin, "1.5"]]}

- name: one-column-keeps-semicolons
  csv: "tags\na;b\nc;d\n"
  rows: [[a;b], [c;d]]
  quiet: true

- name: one-column-of-decimal-commas
  csv: "kg\n1,5\n2,25\n"
  settings: {decimal_separator: ","}
  rows: [["1.50"], ["2.25"]]

- name: export-details-on-top
  steps:
    - csv: "Exported,2024-05-01,\nBy,jo,\n,,\nid,label,qty\n1,tin,4\n"
      fails: true
      says: ["t.csv:4", "skip_rows: 3"]
    - {settings: {skip_rows: 3}, rows: [["1", tin, "4"]], quiet: true}

- name: export-details-as-wide-as-the-table
  steps:
    - {csv: "Taken,today\nBy,jo\n\nid,qty\n1,4\n2,5\n", says: [warning, "skip_rows: 3"]}
    - {csv: "Report,Stock\nBy,jo\n\ncode,name\nA,tin\n", says: [warning, "skip_rows: 3"]}
    - {csv: "Stand,2024-05-01\n\ncode,name\nA,tin\n", says: [warning, "skip_rows: 2"]}
    - {csv: "Konto:,Giro\nName:,Jo\ncode,name\nA,tin\n", says: [warning, "skip_rows: 2"]}
    - {csv: "Exported,2024-05-01\ncode,name\nA,tin\n", says: [warning, "skip_rows: 1"]}
    - {csv: "report,owner\nsales,jo\nstock,al\n", quiet: true}
    - {csv: "code,name\nA,tin\n\nB,jar\nC,box\n", quiet: true}
    - {csv: "Name:,Town:\nJo,Oslo\nAl,Bern\n", quiet: true}
    - csv: "report,owner\nsales,jo\n\nstock,al\ncash,bo\n"
      settings: {columns: [report, owner]}
      quiet: true

- name: bank-export-whose-lines-end-with-a-separator
  steps:
    - csv: "Konto:;DE12;\n\nTag;Text;Betrag;\n02.01.2024;Miete;-5;\n"
      fails: true
      says: ["skip_rows: 2"]
    - {csv: "id,label\n1,tin,\n2,jar,\n", fails: true, says: [end the header with one]}

- name: title-without-gap-over-semicolons
  csv: "Stock list\nid;label\n1;tin\n"
  fails: true
  says: ["t.csv:2", "skip_rows: 1"]

- name: two-row-header
  csv: "Item,Sales,\nname,q1,q2\ntin,1,2\njar,3,4\n"
  fails: true
  says: ["t.csv:2", "skip_rows: 1"]

- name: units-row
  steps:
    - {csv: "item,weight\n,kg\ntin,1.5\njar,2\nbox,3\n", says: [warning, "t.csv:2:2", units]}
    - {csv: "item,weight,time\n,kg,[s]\ntin,1.5,2\n", says: ["t.csv:2:2", "t.csv:2:5", units]}
    - {csv: "item,size\nshirt,M\nshoe,42\n", quiet: true}

- name: rule-under-the-header
  steps:
    - {csv: "code,name\n----,----\nA,tin\n", says: ["t.csv:2:1", a rule]}
    - {csv: "| code | name |\n|:--|--:|\n| A | tin |\n", says: ["t.csv:2:2", a rule]}
    - {csv: "code,name\n-,-\nA,tin\n", quiet: true}

- name: notes-below-the-table
  steps:
    - {csv: "name,qty\ntin,1\njar,2\n,\nSource: the till,\nDraft,\n", says: ["t.csv:5:1", a note]}
    - {csv: "name,qty\ntin,1\n\njar,2\nbox,\n", quiet: true}
    - {csv: ["name\ntin\n\n", ["jar\n", 20]], quiet: true}

- name: repeated-header-anywhere
  steps:
    - csv: ["name,zip\r\n", ["Ann,02134\r\n", 200000], "\uFEFFname,zip\r\nBo,00501\r\n"]
      says: ["t.csv:200002:1", repeats the header]
    - {csv: "name,2024\nAnn,1\nname,2024\n", says: ["t.csv:3:1", repeats the header]}
    - {csv: "word\ntin\nword\n", quiet: true}

- name: merge-conflict
  steps:
    - {csv: "code\n<<<<<<< HEAD\nA\n=======\nB\n>>>>>>> new\n", says: ["t.csv:4:1", merge conflict]}
    - {csv: "code,n\n<<<<<<< HEAD\nA,1\n", fails: true, says: ["t.csv:2", merge conflict]}

- name: one-column-that-should-be-several
  steps:
    - {csv: "id~label\n1~tin\n", says: [one column, '"~"', delimiter]}
    - {csv: "\"id,label\"\n\"1,tin\"\n", says: [one column, quotes around whole lines]}
    - {csv: "编号，名称\n1，甲\n", says: [one column, ASCII comma]}
    - {csv: "\"town, land\"\nOslo\n\"Bern, CH\"\n", quiet: true}

- name: single-quotes
  steps:
    - {csv: "'id','label'\n'1','tin'\n", says: ["quote: \"'\""]}
    - {settings: {quote: "'"}, rows: [["1", tin]], quiet: true}

- name: many-words-for-no-value
  steps:
    - csv: "n,day,land\nNULL,\\N,NA\nNULL,\\N,NA\n4,2024-01-31,DE\n"
      says: ["t.csv:2:1", "null_values: ['NULL']", "t.csv:2:6", "null_values: ['\\N']"]
    - settings: "null_values: ['NULL', '\\N']"
      columns: {n: INTEGER, day: DATE, land: VARCHAR}
      quiet: true

- name: codes-as-formulas
  csv: "zip,town\n=\"02134\",Boston\n"
  says: ["t.csv:2:1", formula]

- name: dates-and-money-of-other-countries
  steps:
    - csv: "a;b;c;d;e\n31. 1. 2024;2024.01.31.;2024. 1. 31.;2024년 1월 31일;1/31/2024, 1:05\u202fPM\n"
      settings: {columns: {a: DATE, b: DATE, c: DATE, d: DATE, e: TIMESTAMP}}
      rows: [["2024-01-31", "2024-01-31", "2024-01-31", "2024-01-31", "2024-01-31 13:05:00"]]
    - csv: "a;b;c\nR$ 1.234,50;300円;1 200 Kč\n"
      settings: {}
      says: ['"a" is text', '"b" is text', '"c" is text']

- name: totals-row
  csv: "id,qty\n1,4\n2,5\n3,6\nTotal,15\n"
  says: [warning, "t.csv:5:1", totals]

- name: thousands-separators
  steps:
    - csv: "n\n12\n\"1,234.50\"\n\"12,34,567\"\n"
      says: [warning, "t.csv:3", 'thousands_separator: ","']
    - {settings: {thousands_separator: ","}, rows: [["12.00"], ["1234.50"], ["1234567.00"]]}

- name: thousands-in-wrong-places-stay-text
  csv: "id,n\n1,\"1,23\"\n"
  settings: {thousands_separator: ","}
  rows: [["1", "1,23"]]

- name: thousands-as-spaces
  csv: "id;n\n1;1\u202f234,5\n2;12 000\n"
  settings: {thousands_separator: " ", decimal_separator: ","}
  rows: [["1", "1234.5"], ["2", "12000.0"]]

- name: currencies-and-units
  csv: "price,weight,share\n$15,12 kg,5%\n$9.50,3 kg,12.5%\n"
  says: ["t.csv:2:1", "t.csv:2:5", "t.csv:2:11"]

- name: ordinary-text-with-digits
  csv: |
    street,seat,version,ip,phone,sku,time,vat
    12 Main St,12G,1.2.3,10.0.0.1,555-0100,m-10,10:30,GB123
    7 Elm Rd,3A,1.10.0,192.168.100.200,555-0199,t-200,11:45,GB456
  quiet: true

- name: nul-byte
  csv: "id,label\n1,t\0in\n"
  fails: true
  says: ["t.csv:2:4", NUL]

- name: utf-16
  steps:
    - {csv: "id\tlabel\n1\tKöln\n", saved_as: utf-16, fails: true, says: ["encoding: utf-16"]}
    - {settings: {encoding: utf-16}, rows: [["1", Köln]]}

- name: large-gzip-in-another-encoding
  file: t.csv.gz
  csv: ["id,label\n", ["1,東京\n", 100000], "2,大阪"]
  saved_as: shift_jis
  settings: {encoding: shift_jis}
  count: 100001
  last: ["2", 大阪]

- name: byte-that-the-encoding-lacks
  csv: "id,label\n1,\x81\n"
  saved_as: latin-1
  settings: {encoding: windows-1252}
  fails: true
  says: ["t.csv:2:3", windows-1252]

- name: backslash-escapes
  steps:
    - {csv: "id,label\n1,\"6\\\" \\\\ \\n\"\n", fails: true, says: ["t.csv:2", escape]}
    - {settings: {escape: "\\"}, rows: [["1", "6\" \\ \\n"]]}

- name: quotes-as-data
  steps:
    - {csv: "id,label\n1,\"Big\" jar\n", fails: true, says: ["t.csv:2:8", quote]}
    - {settings: {quote: ""}, rows: [["1", '"Big" jar']]}

- name: empty-strings-and-spaces-kept
  csv: "id,label\n1,\"\"\n2,\n3, x \n4\n"
  settings: {keep_empty_strings: true, trim: false, pad_rows: true}
  rows: [["1", ""], ["2", null], ["3", " x "], ["4", null]]

- name: row-of-quoted-empties
  csv: "id,label\n\"\",\"\"\n1,tin\n"
  rows: [[null, null], ["1", tin]]

- name: late-error-has-its-line
  csv: ["id,label\r\n", ["1,\"a\r\nb\"\r\n", 100000], "2,x,y\r\n"]
  fails: true
  says: ["t.csv:200002:5"]

- name: row-limit
  file: t.csv.gz
  csv: ["id,blob\n1,", [xxxxxxxx, 8400000], "\n"]
  fails: true
  says: ["t.csv.gz:2", 64 MiB]

- name: bad-settings
  csv: "n\n1\n"
  settings: {delimiter: "::", encoding: klingon, date_format: "%d/%m/%Y %Q", skip_rows: -1}
  fails: true
  says: [one ASCII character, klingon, unknown directive, negative]

- name: bare-null-in-null-values
  csv: "id,n\n1,NULL\n2,NA\n3,5\n"
  settings: "null_values: [NULL, NA]"
  rows: [["1", null], ["2", null], ["3", "5"]]

- name: bare-bar-is-an-empty-yaml-block
  csv: "id|label\n1|tin\n"
  settings: "delimiter: |\n"
  fails: true
  says: [put it in quotes]

- name: header-longer-than-the-sample
  csv: ["price, net;", [x, 9000], ";qty\n1;2;3\n"]
  rows: [["1", "2", "3"]]

- name: more-bare-separators-on-top-than-the-sample
  csv: [[",\n", 9000], "id,label\n1,tin\n2,jar,x\n"]
  fails: true
  says: ["t.csv:9003:7"]

- name: totals-row-with-a-label-among-text
  steps:
    - csv: "region,rent\nNorth,10.25\nSouth,-2.50\nWest,5\nGrand Total,12.75\n"
      says: ["t.csv:5:1", "looks like totals", '"rent"']
    - csv: ["id,rent\n", ["7,2\n", 100000], ",200000\n"]
      says: ["t.csv:100002:1", "looks like totals"]
    - csv: "firm,sites\nShell,10\nEsso,20\nTotal,25\n"
      quiet: true
    - csv: "firm,sites\nShell,10\nEsso,20\nLorem ipsum,30\n"
      quiet: true
    - csv: "area,n\na,1\nb,2\nNorth Total,3\nc,4\nSouth Total,4\nGrand Total,7\n"
      says: ["t.csv:7:1", "looks like totals"]
    - csv: "firm,sites\nTotal,30\nShell,10\nEsso,20\n"
      says: ["t.csv:2:1", "looks like totals"]
    - settings: "columns: {firm: TEXT, sites: INTEGER}"
      quiet: true
    - csv: "firm,sites\nShell,10\nEsso,20\nTotal,30\n"
      says: ["t.csv:4:1", "looks like totals"]
    - csv: "firm,sites\nShell,10\nTotal,30\nEsso,20\n"
      quiet: true

- name: no-header
  steps:
    - csv: "1,tin\n2,jar\n"
      says: ["t.csv:1:1", "looks like a row of data"]
    - csv: "tin,2025-03-01\njar,2025-03-02\n"
      says: ["t.csv:1:5", "looks like a row of data"]
    - csv: "02134,Boston\n00501,Holtsville\n"
      says: ["t.csv:1:1", "looks like a row of data"]
    - csv: "tin,01/02/2024\njar,01/15/2024\n"
      says: ["t.csv:1:5", "looks like a row of data"]
    - csv: "country,2023,2024\nChad,1,2\n"
      quiet: true

- name: points-that-may-separate-thousands
  steps:
    - csv: "item;sold\ntin;999\njar;12.500\n"
      says: ["t.csv:3:5", thousands_separator]
    - csv: "item;kg\ntin;0.250\njar;12.500\n"
      quiet: true
    - csv: "item;sold\ntin;999\njar;12.500\n"
      settings: 'thousands_separator: "."'
      quiet: true
      rows: [["tin", "999"], ["jar", "12500"]]

- name: another-format-under-a-seeds-name
  steps:
    - csv: "\uFEFF\uFEFFid\n1\n"
      select: SELECT id FROM t
      rows: [["1"]]
    - csv: "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n"
      fails: true
      says: [git lfs pull]
      rows: [["1"]]
    - csv: "PK\x03\x04\x14\0"
      fails: true
      says: [workbook]
    - csv: "<!doctype html>\n<title>Sign in</title>\n"
      fails: true
      says: [a web page]
    - csv: "[{\"id\": 1}]\n"
      fails: true
      says: [JSON]

- name: barcodes-that-a-spreadsheet-shortened
  steps:
    - csv: "item,ean\npen,96385074\nink,4.00638E+12\n"
      says: [warning, "t.csv:3:5", a spreadsheet shortened]
    - {settings: {columns: {item: TEXT, ean: DOUBLE}}, quiet: true}

- name: measurements-with-exponents-are-not-doubted
  csv: "hertz,metres\n4.00638E+12,1.2E+12\n0.5,3E+11\n"
  quiet: true

- name: tables-drawn-for-the-screen
  steps:
    - csv: "+----+------+\n| id | name |\n+----+------+\n|  1 | Ada  |\n+----+------+\n"
      says: [warning, "t.csv:1:1", drawn for the screen]
    - csv: "┌────┬──────┐\n│ id │ name │\n├────┼──────┤\n│  1 │ Ada  │\n└────┴──────┘\n"
      says: [warning, "t.csv:1:1", drawn for the screen]
    - csv: "id  name\n1   Ada\n2   Grace\n"
      says: [warning, "t.csv:1:1", loads as one column]
