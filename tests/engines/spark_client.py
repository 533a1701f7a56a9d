"""Runs SQL through Spark's own client, for on_spark.py, in the Python that has pyspark.

Each line of input is a JSON list of statements. Each line of output holds the last one's `rows`, as
Spark's text, and its `columns`, or else an `error`.
"""

import faulthandler
import json
import sys

from pyspark.errors import PySparkException
from pyspark.sql.connect.session import SparkSession

PATIENCE_SECONDS = 240
SETTINGS = {"spark.sql.variable.substitute": "false", "spark.sql.session.timeZone": "UTC"}


def answer(session, statements):
    if session.catalog.databaseExists("main"):
        session.catalog.setCurrentDatabase("main")
    for statement in statements:
        result = session.sql(statement)
    columns = result.dtypes
    numbers = [f"c{i}" for i in range(len(columns))]
    texts = result.toDF(*numbers).selectExpr(*(f"string({number})" for number in numbers))
    return {"columns": columns, "rows": texts.collect() if columns else []}


for line in sys.stdin:
    faulthandler.dump_traceback_later(PATIENCE_SECONDS, exit=True)
    # A session remembers each table's files, so an old one would miss what smelt has written.
    session = SparkSession.builder.remote(sys.argv[1]).config(map=SETTINGS).create()
    # Reattaching brings a pool of threads, and with many sessions the client can hang.
    session.client.disable_reattachable_execute()
    try:
        print(json.dumps(answer(session, json.loads(line))), flush=True)
    except PySparkException as error:
        print(json.dumps({"error": str(error)[:2000]}), flush=True)
    session.stop()
    faulthandler.cancel_dump_traceback_later()
