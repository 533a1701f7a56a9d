description: The shops that we sell to.
columns:
  - name: customer_id
    type: INTEGER
    tests: [not_null, unique]
  - name: shop
    type: TEXT
  - name: zip
    type: TEXT
