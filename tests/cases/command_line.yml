# Flags, selectors and output formats.
- graph: &graph
    seeds/raw/users.csv: "id\n1\n"
    models/staging/users.sql: "---\ntags: [daily]\n---\nFROM smelt.raw.users"
    models/staging/orders.sql: "---\ntags: [daily, money]\n---\nSELECT 1 AS id"
    models/marts/joined.sql: FROM smelt.staging.users JOIN smelt.staging.orders USING (id)
    models/marts/report.sql: FROM smelt.marts.joined

- name: selectors
  files: *graph
  steps:
    - {run: ls --output name -s smelt.raw.users, stdout: "raw.users\n"}
    - {run: ls --output name -s orders, stdout: "staging.orders\n"}
    - {run: ls --output name -s main.raw_users, stdout: "raw.users\n"}
    - {run: ls --output name -s 'staging.*', stdout: "staging.orders\nstaging.users\n"}
    - {run: ls --output name -s marts, stdout: "marts.joined\nmarts.report\n"}
    - {run: ls --output name -s path:models/marts/, stdout: "marts.joined\nmarts.report\n"}
    - {run: ls --output name -s ./models/marts/report.sql, stdout: "marts.report\n"}
    - {run: "ls --output name -s tag:daily,tag:money", stdout: "staging.orders\n"}
    - {run: ls --output name -s orders report, stdout: "marts.report\nstaging.orders\n"}
    - {run: ls --output name -s orders -s report, stdout: "marts.report\nstaging.orders\n"}
    - {run: ls --output name -s orders+, stdout: "marts.joined\nmarts.report\nstaging.orders\n"}
    - {run: ls --output name -s orders+1, stdout: "marts.joined\nstaging.orders\n"}
    - {run: ls --output name -s 1+report, stdout: "marts.joined\nmarts.report\n"}
    - {run: ls --output name -s 2+report --exclude tag:daily, stdout: "marts.joined\nmarts.report\n"}
    - {run: ls --output name -s +staging.users, stdout: "raw.users\nstaging.users\n"}
    - {run: ls --output name -s @orders --resource-type seed, stdout: "raw.users\n"}

- name: a selector that is wrong says how
  files: *graph
  steps:
    - {run: ls -s users, exit: 2, says: [ambiguous, raw.users, staging.users]}
    - {run: build -s marts.reprot, exit: 2, says: 'did you mean "marts.report"'}
    - {run: build -s tag:dialy, exit: 2, says: 'did you mean "tag:daily"'}
    - {run: build -s colour:red, exit: 2, says: unknown selector method}

- name: bad usage
  steps:
    - {run: biuld, exit: 2, says: 'did you mean "build"'}
    - {run: build --slect a, exit: 2, says: 'did you mean "--select"'}
    - {run: build --threads, exit: 2, says: needs a value}
    - {run: build --threads many, exit: 2, says: whole number}
    - {run: build orders, exit: 2, says: --select orders}
    - {run: query, exit: 2, says: needs SQL}
    - {run: ls --format xml, exit: 2, says: "table, json, csv"}
    - {run: run --start yesterday, exit: 2, says: yesterday}
    - {run: run --start 2025-02-01 --end 2025-02-01, exit: 2, says: exclusive}
    - {run: ls --project-dir nowhere, exit: 2, says: no smelt.yml}
    - {run: --target dev ls}

- name: query formats
  steps:
    - run: [query, "SELECT 1.50 AS n, 'a,\"b' AS s, NULL AS z, '' AS e, true AS b, 'inf'::DOUBLE AS d", --format, json]
      json: [{n: 1.5, s: 'a,"b', z: null, e: "", b: true, d: inf}]
    - run: [query, "SELECT -1 AS n, 'a,\"b' AS s, NULL AS z, '' AS e", --format, csv]
      stdout: "n,s,z,e\n-1,\"a,\"\"b\",,\"\"\n"
    - run: [query, "FROM (VALUES (7, '日本'), (100, NULL)) AS t(n, s)"]
      stdout: "  n  s\n---  ----\n  7  日本\n100  NULL\n"
    - {run: query 'SELECT 1 WHERE false' --format json, json: []}
    - {run: query 'SELECT nope', exit: 1, says: "<query>:1:8"}

- name: data stays text in a terminal and in a spreadsheet
  steps:
    - run: [query, "SELECT chr(27) || '[2J' || chr(10) AS s"]
      says: '\x1b[2J\n'
    - run: [query, "SELECT '=1+1' AS a, '+49 30 123' AS b, '-x' AS c", --format, csv]
      says: ["'=1+1,+49 30 123,'-x", 2 cells]

- name: query reads references and may write
  files:
    models/a.sql: "---\nmaterialization: table\n---\nSELECT 1 AS x"
  steps:
    - run: run
    - run: query 'UPDATE smelt.a SET x = 5'
    - {run: query 'FROM smelt.a' --format csv, stdout: "x\n5\n"}

- name: init writes a project that builds, and overwrites nothing
  steps:
    - {run: "init 'my shop'", holds: {my shop/smelt.yml: 'name: "my shop"', my shop/.gitignore: target/}}
    - {run: "build --project-dir 'my shop'", never: warning}
    - {run: "query --project-dir 'my shop' 'SELECT zip FROM smelt.marts.revenue WHERE orders = 2'", says: "02134"}
    - {run: "init 'my shop'", exit: 2, says: overwrites nothing}

- name: a secret is masked in messages, source lines and compiled SQL
  files:
    models/a.sql: SELECT 'hunter2-pass' AS a, nope
  steps:
    - {run: run -v, env: {API_TOKEN: hunter2-pass}, exit: 1, says: "'*****' AS a", never: hunter2}
    - {run: compile, env: {API_TOKEN: hunter2-pass}, holds: {target/compiled/a.sql: "'*****'"}}

- name: selectors reach names with spaces and commas
  files:
    models/my data/Q1 plan.csv: "id\n1\n"
    models/a, b.sql: FROM smelt."my data"."Q1 plan"
  steps:
    - run: [seed, -s, Q1 plan]
      says: [my data.Q1 plan]
    - run: [ls, -s, "path:models/my data"]
      says: [my data.Q1 plan]
      never: ["a, b"]
    - run: [ls, -s, 'smelt."my data"."Q1 plan"+', --exclude, '"Q1 plan"']
      says: ["a, b"]
      never: [Q1 plan]
    - run: [ls, -s, '"a, b" "Q1 plan"']
      says: ["a, b", Q1 plan]

- name: a password that is written in the wrong place stays out of errors
  steps:
    - &hidden
      write: {smelt.yml: "targets:\n  dev:\n    password: hunter2\n    password: other\n"}
      run: ls
      exit: 2
      says: "smelt.yml:"
      never: hunter2
    - {<<: *hidden, write: {smelt.yml: "targets: {dev: 'postgresql://u:hunter2@127.0.0.1/d'}"}}
    - {<<: *hidden, write: {smelt.yml: "target: {dev: {type: postgres, password: hunter2}}"}}
    - {<<: *hidden, write: {smelt.yml: "targets: {dev: [{type: postgres, password: hunter2}]}"}}
    - {<<: *hidden, write: {smelt.yml: "targets: {dev: {type: postgres, password: [hunter2]}}"}}
    - {<<: *hidden, write: {smelt.yml: "targets: {dev: {type: postgres, password:hunter2}}"}}
    - {<<: *hidden, write: {smelt.yml: "targets: {dev: {type: postgres}}\npassword: hunter2"}}

- name: a flag that is cut short is no flag
  files:
    models/m.sql: SELECT 1 AS n
  steps:
    - {run: run --full, exit: 2, says: "has no flag --full"}
    - {run: run --sel=m, exit: 2, says: "has no flag --sel"}
    - {run: run --thr 1, exit: 2, says: "has no flag --thr"}
    - {run: run --select=m --threads 1 --no-full-refresh}

- name: a character that takes no room is shown
  steps:
    - {run: "query 'SELECT ''1'' || chr(8203) || chr(8206)'", says: '1\u200b\u200e'}

- name: the table of state is never suggested
  files:
    models/m.sql: SELECT * FROM main.estate
  steps:
    - {run: run, exit: 1, says: estate does not exist, never: _smelt_state}
