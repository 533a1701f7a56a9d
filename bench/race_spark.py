"""Loading a seed into Spark, against the pyspark Connect client, on one warm local server."""
import subprocess
from pathlib import Path

from bench import inputs
from bench.harness import Bench, Broken, Command

ROOT = Path(__file__).parents[1]
ROWS = 100_000
WARM_UP_ROUNDS = 8


def race_spark(bench: Bench) -> None:
    if not (ROOT / ".deps/spark").exists():
        bench.peer("micromamba")
    # The JVM's usual compiler and collector, as on a server that stays up.
    start = [str(ROOT / "scripts/with-spark"), "--conf", "spark.driver.extraJavaOptions="]
    with subprocess.Popen(start, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          text=True) as server:
        url = server.stdout.readline().strip() if server.stdout else ""
        if not url:
            raise Broken("Spark did not start")
        inputs.smelt_project(bench.folder, {"smelt.yml": (
            "name: bench\npaths: [seeds]\n"
            f"targets: {{dev: {{type: spark, connect_url: '{url}', schema: default}}}}\n")})
        inputs.write_table(bench.folder / "seeds/data.csv", inputs.mixed, ROWS)
        ours = bench.smelt("seed")
        peer = Command("pyspark", [ROOT / ".deps/spark/bin/python", ROOT / "bench/pyspark_load.py",
                                   url, "seeds/data.csv", "peer"], bench.folder)
        for _ in range(WARM_UP_ROUNDS):
            peer.run()
            ours.run()
        bench.race("100,000 rows into Spark", ours, peer, must=2, rounds=9)
        counts = bench.smelt("query", "--format=csv", "SELECT count(*) AS n FROM smelt.data "
                             "UNION SELECT count(*) FROM peer").run().output.split()
        if counts != ["n", str(ROWS)]:
            raise Broken(f"the tables have {counts[1:]} rows")
