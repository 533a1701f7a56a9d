name: timeseries
version: 1

paths: [models, seeds, tests]

targets:
  dev:
    type: duckdb
    database: target/dev.duckdb
    schema: main

default_materialization: view
