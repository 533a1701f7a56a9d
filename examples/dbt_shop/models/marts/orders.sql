select order_id, customer_id, ordered_on, payment_method, sum(amount) as total
from {{ ref('stg_order_lines') }}
group by order_id, customer_id, ordered_on, payment_method
