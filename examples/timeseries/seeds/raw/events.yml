description: What users did, with times in UTC.
columns:
  - {name: event_id, type: INTEGER, tests: [unique]}
  - name: user_id
    type: INTEGER
    tests:
      - relationships: {to: raw.users, field: user_id}
  - name: kind
    type: TEXT
    tests:
      - accepted_values: [page_view, add_to_cart, purchase]
  - {name: occurred_at, type: TIMESTAMP, tests: [not_null]}
  - {name: amount, type: "DECIMAL(18,2)", description: Set for a purchase only.}
