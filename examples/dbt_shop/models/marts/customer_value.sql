select
    customers.id as customer_id,
    customers.name,
    customers.postcode,
    coalesce(spend.orders, 0) as orders,
    coalesce(spend.spent, 0) as spent
from {{ ref('customers') }} as customers
left join {{ ref('spend_by_customer') }} as spend on spend.customer_id = customers.id
