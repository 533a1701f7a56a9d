name: retail_analytics
version: 1

paths: [models, seeds, tests]

targets:
  dev:
    type: duckdb
    database: target/dev.duckdb

default_materialization: table
