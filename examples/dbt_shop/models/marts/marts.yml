models:
  - name: orders
    description: One row for each order.
    columns:
      - name: order_id
        data_tests: [unique, not_null]
      - name: customer_id
        data_tests:
          - relationships:
              arguments: {to: "ref('customers')", field: id}
      - name: total
        description: "{{ doc('order_total') }}"
        data_tests: [positive]
  - name: customer_value
    description: What each customer has spent, also those who have bought nothing.
    columns:
      - name: customer_id
        data_tests: [unique]

unit_tests:
  - name: lines_add_up_to_their_order
    model: orders
    given:
      - input: ref('stg_order_lines')
        rows:
          - {order_id: 1, amount: 2.50}
          - {order_id: 1, amount: 4.00}
          - {order_id: 2, amount: 1.25}
    expect:
      format: csv
      rows: |
        order_id,total
        1,6.50
        2,1.25
