description: Discounts on a whole category. Those of one category must not overlap.
columns:
  - {name: promotion_id, type: INTEGER, tests: [not_null, unique]}
  - {name: promotion, type: TEXT}
  - name: category_id
    type: INTEGER
    tests:
      - relationships: {to: raw.categories, field: category_id}
  - {name: starts_on, type: DATE}
  - {name: ends_on, type: DATE}
  - {name: discount_percent, type: INTEGER}
