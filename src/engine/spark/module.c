/* What the Spark module exports. */
#include "engine/spark/spark.h"

const EngineOps smelt_engine = {
    .open = spark_open,
    .close = spark_close,
    .connect = spark_connect,
    .disconnect = spark_disconnect,
    .interrupt = spark_interrupt,
    .execute = spark_execute,
    .query = spark_query,
    .describe = spark_describe,
    .read = spark_read,
    .list = spark_list,
    .prepare = spark_prepare,
    .replace = spark_replace,
    .overwrite = spark_overwrite,
};
