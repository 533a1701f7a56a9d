description: The price list.
columns:
  - {name: plan, type: TEXT, tests: [unique]}
  - {name: monthly_price, type: "DECIMAL(18,2)"}
