- name: diff finds what changed and nothing else
  files:
    seeds/t.csv: &rows |
      id,Full Name,paid,price,ratio,day,at,big
      1,"a, ""b""",true,1.50,1e-7,2025-01-01,2025-01-01 10:00:00.25,5000000000
      2,,,,,,,
    seeds/t.yml: "columns: [{name: id, tests: [unique]}]"
  steps:
    - {run: diff, says: [seed added]}
    - run: seed
    - run: diff --exit-code
    - write:
        seeds/t.csv: |
          id,Full Name,paid,price,ratio,day,at,big
          2,,false,,,,,
          1,"a, ""b""",true,1.500,1e-7,2025-01-01,2025-01-01 10:00:00.25,5000000000
      run: diff
      says: ["0 rows added, 0 removed, 1 changed", 'paid: NULL -> "false"', "DECIMAL(3,2) -> DECIMAL(4,3)"]

- name: diff compares what the engine converts as the engine stores it
  engines: [duckdb, postgres]
  files:
    seeds/t.csv: "u,t\nA0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11,9:30\n,\"\"\n"
    seeds/t.yml: "columns: [{name: u, type: UUID}, {name: t, type: TIME}]"
  steps:
    - run: seed
    - run: diff --exit-code
    - write: {seeds/t.csv: "u,t\nA0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11,9:31\n,\"\"\n"}
      run: diff
      says: ["1 row added, 1 removed", "09:31:00"]

- name: a cell that the engine cannot convert is named by its line
  engines: [duckdb, postgres]
  files:
    seeds/t.csv: "t,u\n9:30,\n9:31,a0eebc99\n"
    seeds/t.yml: "columns: [{name: t, type: TIME}, {name: u, type: UUID}]"
  steps:
    - {run: seed, exit: 1, says: ["seeds/t.csv:3:6"]}
