smelt.test a_user_counts_once_a_day AS (
  SELECT day, events, active_users FROM smelt.metrics.daily_activity
)
PASSING staging.events AS (
  {user_id: 1, kind: 'page_view', day: '2025-03-01'},
  {user_id: 1, kind: 'purchase', day: '2025-03-01'},
  {user_id: 2, kind: 'page_view', day: '2025-03-01'}
)
EXPECT ({day: '2025-03-01', events: 3, active_users: 2})
