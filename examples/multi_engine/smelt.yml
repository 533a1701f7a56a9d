name: multi_engine
paths: [models, seeds]
default_materialization: table

targets:
  dev:
    type: duckdb
    database: target/dev.duckdb
    schema: main
  spark:
    type: spark
    connect_url: ${SPARK_CONNECT_URL}
    catalog: spark_catalog
    schema: bike_share
