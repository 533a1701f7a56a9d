description: The chain's stores
columns:
  - {name: store_id, type: INTEGER, tests: [not_null, unique]}
  - {name: store_name, type: TEXT}
  - name: region
    type: TEXT
    tests:
      - accepted_values: [East, Central, West]
  - {name: zip, type: TEXT}
  - {name: floor_m2, type: INTEGER}
