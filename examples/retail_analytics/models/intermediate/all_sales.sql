---
description: The lines of both channels
materialization: ephemeral
---
SELECT 'store' AS channel, * FROM smelt.staging.store_sales
UNION ALL BY NAME
SELECT 'web' AS channel, * FROM smelt.staging.web_sales
