---
description: The stores, with a class by size
materialization: view
---
SELECT
  store_id,
  store_name,
  region,
  floor_m2,
  CASE WHEN floor_m2 >= 1200 THEN 'large' ELSE 'small' END AS size_class
FROM smelt.raw.stores
