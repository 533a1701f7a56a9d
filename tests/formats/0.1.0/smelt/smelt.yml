name: shop
paths: [models, seeds]
targets:
  dev: {type: duckdb, database: target/dev.duckdb}
  prod: {type: duckdb, database: target/prod.duckdb}
