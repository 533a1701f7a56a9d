---
description: The promotions, with their length
materialization: view
---
SELECT *, ends_on - starts_on + 1 AS days
FROM smelt.raw.promotions
