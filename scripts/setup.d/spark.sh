# A Spark server for scripts/with-spark. Its Python client is the benchmark's peer, and its pyarrow
# checks the Arrow codec.
debian openjdk-17-jre-headless openssl
conda_env spark pyspark=4.1.2 python=3.12 grpcio grpcio-status googleapis-common-protos zstandard
