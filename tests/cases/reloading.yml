- seed: &users {seeds/users.csv: "id,name\n1,Ada\n2,Bo\n"}
  rows: &loaded {FROM users: [[1, Ada], [2, Bo]]}

- name: an unchanged seed is skipped, and the database is not even opened
  files: *users
  steps:
    - {run: seed, says: [2 rows], never: [unchanged]}
    - {run: seed, says: ["2 rows, unchanged"], env: {LD_DEBUG: files}, never: [libduckdb]}
    - {run: seed --show-results, says: [unchanged, Ada], rows: *loaded}
    - {run: seed --full-refresh, never: [unchanged]}

- name: an edit of the same size is loaded, and only that seed
  files: {<<: *users, seeds/other.csv: "x\n1\n"}
  steps:
    - run: seed
    - write: {seeds/users.csv: "id,name\n1,Ada\n2,Al\n"}
      run: seed
      says: ["other 1 row, unchanged"]
      rows: {FROM users: [[1, Ada], [2, Al]]}

- name: changed settings are loaded
  files: *users
  steps:
    - run: seed
    - write: {seeds/users.yml: "columns: [{name: id, type: TEXT}, {name: name, type: TEXT}]"}
      run: seed
      columns: {users: {id: VARCHAR, name: VARCHAR}}

- name: a table that someone edited or dropped is restored
  files: *users
  steps:
    - run: seed
    - {sql: "UPDATE users SET name = 'Al' WHERE id = 2", run: seed, rows: *loaded}
    - {sql: DROP TABLE users, run: seed, rows: *loaded}
    - run: [query, DELETE FROM users]
    - {run: seed, rows: *loaded}

- name: an edit stays known across a run that does not load the seed
  files: {<<: *users, seeds/other.csv: "x\n1\n"}
  steps:
    - run: seed
    - {sql: DELETE FROM users, run: seed --select other}
    - {run: seed, rows: *loaded}

- name: models and reads leave the proof standing
  files: {<<: *users, models/m.sql: "---\nmaterialization: table\n---\nFROM smelt.users"}
  steps:
    - run: build
    - run: [query, FROM users]
    - run: run
    - {run: build, says: ["2 rows, unchanged"]}

- name: a model's hook voids the proof
  files: {<<: *users, models/m.sql: "---\npost_hook: DELETE FROM users\n---\nSELECT 1 AS x"}
  steps:
    - {run: build, rows: {FROM users: []}}
    - {run: seed, rows: *loaded}

- name: a model that took the seed's name voids the proof
  files: *users
  steps:
    - run: seed
    - write: {seeds/users.csv: null, models/users.sql: "---\nmaterialization: table\n---\nSELECT 1 AS x"}
      run: run
    - {write: {<<: *users, models/users.sql: null}, run: seed, rows: *loaded}

- name: a template's SQL voids the proof
  kind: dbt
  files:
    <<: *users
    models/m.sql: "{% if execute %}{% do run_query('DELETE FROM users') %}{% endif %} SELECT 1 AS x"
  steps:
    - run: seed
    - {run: run, rows: {FROM users: []}}
    - {run: seed, rows: *loaded}

- name: a seed with hooks is always loaded
  kind: dbt
  files:
    <<: *users
    seeds/schema.yml: "seeds: [{name: users, config: {post_hook: SELECT 1}}]"
  steps:
    - run: seed
    - {run: seed, never: [unchanged]}

- name: a damaged file of proofs costs only a load
  files: *users
  steps:
    - run: seed
    - {write: {target/seed_proofs.json: '{"version": 1, "targets": {"dev": []}}'}, run: seed, never: [unchanged]}
    - {write: {target/seed_proofs.json: '{"version": 1, "targ'}, run: seed, rows: *loaded}

- name: a seed that warned is not skipped under --warn-error
  files: {seeds/a.csv: "n\n1\n2\n3\nn/a\n"}
  steps:
    - {run: seed, says: [n/a]}
    - {run: seed --warn-error, exit: 1, says: [n/a]}

- name: dropped rows are counted, also when skipped
  files: {seeds/a.csv: "x,y\n1,2\n\n,\n3,4\n"}
  steps:
    - {run: seed, says: [2 blank rows dropped]}
    - {run: seed, says: ["2 blank rows dropped, unchanged"]}

- name: run loads a missing seed and only reports a stale one
  files: {<<: *users, models/m.sql: FROM smelt.users}
  steps:
    - {run: run, rows: *loaded}
    - {run: run, never: [out of date]}
    - write: {seeds/users.csv: "id,name\n3,Cy\n"}
      run: run
      says: ['seed "users" is out of date']
      rows: *loaded

- name: a failing test keeps the old table and names the lines
  files:
    <<: *users
    seeds/users.yml: |
      columns:
        - {name: id, type: INTEGER, tests: [unique, not_null]}
        - {name: name, type: TEXT, tests: [not_null, {accepted_values: [Ada, Bo, "two\nlines"]}]}
    seeds/other.csv: "x\n1\n"
    models/m.sql: FROM smelt.users
    models/n.sql: FROM smelt.other
  steps:
    - run: build
    - write: {seeds/users.csv: "id,name\n1,\"two\nlines\"\n\n2,\n1,Cy\n"}
      run: build
      exit: 1
      says: &lines
        - seeds/users.csv:6:1
        - repeats "1" from line 2
        - seeds/users.csv:5:3
        - '"name" has no value'
        - seeds/users.csv:6:3
        - '"Cy", which is not an accepted value'
        - ok test not_null_users_id
      rows: *loaded
    - {run: build, exit: 1, says: [fails 3 tests, skip view m, ok view n]}
    - run: seed
    - {run: test, exit: 1, says: *lines}

- name: a failure names its line whatever the type
  files:
    seeds/parents.csv: "id\n1\n"
    seeds/a.csv: |
      d,t,z,p,parent
      1e3,2025-01-01 10:00:00.5,2025-01-01 10:00:00+02:00,1.50,1
      1e3,2025-01-01 10:00:00.5,2025-01-01 08:00:00Z,1.5,7
    seeds/a.yml: |
      columns:
        - {name: d, tests: [unique]}
        - {name: t, tests: [unique]}
        - {name: z, type: TIMESTAMPTZ, tests: [unique]}
        - {name: p, tests: [unique]}
        - {name: parent, tests: [{relationships: {to: parents, field: id}}]}
  steps:
    - run: seed
    - run: test
      env: {TZ: Asia/Kolkata}
      exit: 1
      says: ["a.csv:3:1", "a.csv:3:5", "a.csv:3:27", "a.csv:3:48", "a.csv:3:52", '"7", which parents lacks']

- name: a first load that fails its test leaves no table
  files:
    seeds/a.csv: "id\n1\n1\n"
    seeds/a.yml: "columns: [{name: id, tests: [unique]}]"
  steps:
    - {run: build, exit: 1, rows: {"FROM duckdb_tables() WHERE table_name = 'a'": []}}

- name: a seed in an attached database has no proof
  kind: dbt
  files:
    <<: *users
    profiles.yml: |
      shop:
        target: dev
        outputs:
          dev: {type: duckdb, path: target/dev.duckdb, database: kept, attach: [{path: kept.duckdb, alias: kept}]}
  steps:
    - run: seed
    - {write: {kept.duckdb: null}, run: seed, never: [unchanged]}
    - {run: [query, FROM kept.main.users], says: [Ada]}

- name: run does not call an edited table unchanged
  files: {<<: *users, models/m.sql: FROM smelt.users}
  steps:
    - run: build
    - sql: DELETE FROM users
      run: run
      says: [already loaded]
      never: [unchanged]

- name: a date before the year 1000 is not called misspelt
  files:
    seeds/s.csv: "day\n0001-01-01\n2020-01-01\n"
  steps:
    - {run: seed, says: before the year 1000, columns: {s: {day: VARCHAR}}}
