{{ config(materialized='ephemeral') }}

select customer_id, count(*) as orders, sum(total) as spent
from {{ ref('orders') }}
group by customer_id
