description: Made-up docking stations. The seed is loaded into DuckDB, and copied to Spark.
columns:
  - {name: station_id, type: INTEGER, tests: [unique, not_null]}
  - {name: station, type: TEXT}
  - {name: district, type: TEXT}
  - {name: unlock_fee, type: "DECIMAL(4,2)"}
