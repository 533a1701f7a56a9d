name: PROJECT_NAME
version: 1

paths:
  - models
  - seeds

targets:
  dev:
    type: duckdb
    database: target/dev.duckdb
    schema: main

default_materialization: view
