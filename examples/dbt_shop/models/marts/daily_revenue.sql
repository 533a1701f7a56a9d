{{ config(materialized='incremental', unique_key='day') }}

select
    ordered_on as day,
    {%- for method in var('payment_methods') %}
    sum(case when payment_method = '{{ method }}' then total else 0 end) as by_{{ method }},
    {%- endfor %}
    sum(total) as revenue
from {{ ref('orders') }}
{% if is_incremental() %}
-- The last day may have been incomplete, so it is read again.
where ordered_on >= (select max(day) from {{ this }})
{% endif %}
group by ordered_on
