sources:
  - name: till
    description: What the till exports each night. Here a seed stands in for it.
    schema: "{{ target.schema }}_raw"
    tables:
      - name: order_lines
        columns:
          - name: quantity
            data_tests: [positive]
          - name: payment_method
            data_tests:
              - accepted_values:
                  arguments:
                    values: [card, cash, voucher]
