SELECT * FROM {{ ref('metals') }}
