name: dbt_shop
version: "1.0"
profile: dbt_shop

vars:
  payment_methods: [card, cash, voucher]

seeds:
  dbt_shop:
    +schema: raw
    customers:
      +column_types:
        postcode: varchar(5)
    products:
      +delimiter: ";"

models:
  dbt_shop:
    staging:
      +materialized: view
    marts:
      +materialized: table
      +persist_docs: {relation: true, columns: true}
