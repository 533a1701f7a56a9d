snapshots:
  - name: customer_tiers
    description: Each tier that a customer has had, and when.
    relation: ref('customers')
    config:
      unique_key: id
      strategy: check
      check_cols: [tier]
