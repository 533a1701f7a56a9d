---
materialization: test
test:
  model: metrics.running_revenue
  inputs:
    metrics.daily_revenue:
      - {day: '2025-03-01', country: DE, revenue: 10.00}
      - {day: '2025-03-01', country: FR, revenue: 5.50}
      - {day: '2025-03-03', country: DE, revenue: 4.50}
  expect:
    - {day: '2025-03-01', revenue: 15.50, revenue_to_date: 15.50}
    - {day: '2025-03-03', revenue: 4.50, revenue_to_date: 20.00}
---
