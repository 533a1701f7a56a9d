description: One row for each account.
columns:
  - {name: user_id, type: INTEGER, tests: [not_null, unique]}
  - {name: handle, type: TEXT}
  - {name: country, type: TEXT}
  - {name: postcode, type: TEXT, description: "Text, so that 02134 keeps its zero."}
  - name: plan
    type: TEXT
    tests:
      - relationships: {to: raw.plans, field: plan}
  - {name: signed_up_on, type: DATE}
