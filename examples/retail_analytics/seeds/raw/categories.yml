description: Categories, with what their items cost the retailer as a percentage of the price
columns:
  - {name: category_id, type: INTEGER, tests: [not_null, unique]}
  - {name: category, type: TEXT}
  - {name: cost_percent, type: INTEGER}
