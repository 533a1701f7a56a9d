"""The peer of race_spark.py: the quickest way to load a CSV file with Spark's own client."""
import importlib
import sys

# By name, since only the Python that runs this file has them.
csv = importlib.import_module("pyarrow.csv")
connect = importlib.import_module("pyspark.sql.connect.session")

url, path, table = sys.argv[1:]
session = connect.SparkSession.builder.remote(url).getOrCreate()
session.createDataFrame(csv.read_csv(path)).write.mode("overwrite").saveAsTable(table)
