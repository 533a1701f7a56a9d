- files: &prices
    seeds/prices.csv: "sku,price,note\na,1.50,x\nb,2.00,\nc,3.25,z\n"
    models/cheap.sql: FROM smelt.prices
    models/cheaper.sql: FROM smelt.cheap
    models/apart.sql: SELECT 1 AS x
  key: &key {seeds/prices.yml: "columns: [{name: sku, tests: [unique]}, {name: price}, {name: note}]"}
  edit: &edit {seeds/prices.csv: "sku,price,note\na,1.75,\nb,2.00,\nd,4.00,\"p,q\"\n"}

- name: pin writes what is missing and never overwrites
  files: {seeds/a.csv: "id,zip\n1,02134\n", seeds/b.csv: "x\n1\n", seeds/b.yml: "description: mine\n"}
  steps:
    - run: pin
      says: [wrote seeds/a.yml, kept seeds/b.yml]
      holds: {seeds/a.yml: "type: TEXT", seeds/b.yml: mine}
      absent: [target/dev.duckdb]
    - {run: pin b, exit: 1, says: [already has a sidecar], holds: {seeds/b.yml: mine}}
    - {run: pin nope, exit: 2}
    - {run: seed, columns: {a: {id: INTEGER, zip: VARCHAR}}, never: [warning]}

- name: pin passes over a broken seed
  files: {seeds/a.csv: "x,y\n1,2,3\n", seeds/b.csv: "x\n1\n"}
  steps:
    - {run: pin, exit: 1, says: ["a.csv:2", wrote seeds/b.yml], absent: [seeds/a.yml]}

- name: pin has nothing to write in a dbt project
  kind: dbt
  files: {seeds/a.csv: "x\n1\n"}
  steps:
    - {run: pin, exit: 1, says: [column_types]}

- name: a seed without a table is new, and diff creates nothing
  files: *prices
  steps:
    - run: diff
      says: ["prices: 3 rows added", "column added price: DECIMAL(3,2)", "downstream: cheap, cheaper"]
      never: [apart]
      absent: [target]
    - {run: diff --exit-code, exit: 1}
    - run: seed
    - {run: diff --exit-code, stdout: "0 of 1 seed differ from the target\n"}

- name: without a key, rows are added and removed
  files: *prices
  steps:
    - run: seed
    - write: *edit
      run: diff prices
      says: ["2 rows added, 2 removed", "line 2: a,1.75,", 'line 4: d,4.00,"p,q"', "row removed c,3.25,z"]
      rows: {SELECT count(*) FROM prices WHERE sku = 'c': [[1]]}
    - {run: diff --limit 1, says: [and more], never: ["line 4"]}
    - {run: diff --limit 0 --exit-code, exit: 1, says: [2 rows added]}

- name: with a key, cells change
  files: {<<: [*prices, *key]}
  steps:
    - run: seed
    - {write: *edit, run: diff, says: ['line 2: sku a, price: "1.50" -> "1.75"', 'note: "x" -> NULL']}
    - run: diff --format csv
      stdout: |
        seed,change,line,key,column,old,new
        prices,cell changed,2,a,price,1.50,1.75
        prices,cell changed,2,a,note,x,
        prices,row added,4,d,,,"d,4.00,""p,q"""
        prices,row removed,,c,,"c,3.25,z",
        prices,downstream,,,,,cheap
        prices,downstream,,,,,cheaper

- name: a wider type does not change every row
  files: *prices
  steps:
    - run: seed
    - write: {seeds/prices.csv: "Price,sku,extra\n1.50,a,1\n2.00,b,1\n3.125,c,1\n"}
      run: diff
      says:
        - 1 row added, 1 removed
        - "DECIMAL(3,2) -> DECIMAL(4,3)"
        - "price -> Price"
        - "column added extra"
        - "column removed note"
        - columns reordered

- name: equal rows count one by one, and order counts too
  files: {seeds/a.csv: "x,y\n1,\n1,\n,1\n"}
  steps:
    - run: seed
    - {write: {seeds/a.csv: "x,y\n1,\n,1\n,1\n"}, run: diff, says: ["1 row added, 1 removed", "line 4"]}
    - {write: {seeds/a.csv: "x,y\n,1\n1,\n1,\n"}, run: diff --exit-code, exit: 1, says: [rows reordered]}

- name: an edit of the table shows
  files: *prices
  steps:
    - run: seed
    - {sql: "UPDATE prices SET note = '' WHERE sku = 'b'", run: diff, says: ['b,2.00,""']}

- name: types that the engine converts compare as it stores them
  kind: dbt
  files:
    seeds/a.csv: "id,u,t,p\n1,A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11,9:30,1.005\n"
    seeds/schema.yml: |
      seeds:
        - name: a
          config:
            column_types: {id: bigint primary key, u: uuid, t: time, p: "numeric(5, 2)"}
  steps:
    - run: seed
    - run: seed --full-refresh
    - run: diff --exit-code
    - write: {seeds/a.csv: "id,u,t,p\n1,A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11,9:31,1.005\n"}
      run: diff
      says: ["09:31:00"]

- name: pin keeps only the warnings that its sidecar does not mend
  files:
    seeds/s.csv: "price;since;vague\n1,50;31.01.2024;01/02/2024\n"
  steps:
    - run: pin
      says: 'column "vague" is text'
      never: ['column "price"', 'column "since"']

- name: a misspelt type is reported at its pin
  files:
    seeds/s.csv: "a,n\nx,1\n"
    seeds/s.yml: "columns:\n  - {name: a, type: TEXT}\n  - {name: n, type: INTGER}\n"
  steps:
    - {run: seed, exit: 1, says: ["seeds/s.yml:3:", 'did you mean "INTEGER"?']}

- name: a header that is repeated among text gets a warning
  files:
    seeds/s.csv: "name,city\nAnn,Oslo\nname,Rome\n\uFEFFname,city\nBo,Bern\n"
  steps:
    - {run: seed, says: "seeds/s.csv:4:1: warning: this row repeats the header"}
    - write: {seeds/s.yml: "columns: {name: TEXT, city: TEXT}"}
      run: seed
      says: this row repeats the header
    - write: {seeds/s.csv: "name,city\nAnn,Oslo\n\"name\",city\n"}
      run: seed
      never: warning
