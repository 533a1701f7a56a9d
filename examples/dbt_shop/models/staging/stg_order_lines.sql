select
    lines.order_id,
    lines.customer_id,
    lines.ordered_on,
    lines.payment_method,
    {{ euros('lines.quantity * products.price_cents') }} as amount
from {{ source('till', 'order_lines') }} as lines
join {{ ref('products') }} as products using (sku)
