select days.revenue, orders.revenue as expected
from (select sum(revenue) as revenue from {{ ref('daily_revenue') }}) as days
cross join (select sum(total) as revenue from {{ ref('orders') }}) as orders
where days.revenue <> orders.revenue
