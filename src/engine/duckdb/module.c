/* What the DuckDB module exports. */
#include "engine/duckdb/duck.h"

const EngineOps smelt_engine = {
    .open = duck_open,
    .close = duck_close,
    .connect = duck_connect,
    .disconnect = duck_disconnect,
    .interrupt = duck_interrupt,
    .execute = duck_execute,
    .query = duck_query,
    .describe = duck_describe,
    .read = duck_read,
    .list = duck_list,
    .prepare = duck_prepare,
    .replace = duck_replace,
    .overwrite = duck_overwrite,
    .settle = duck_settle,
    .attached = duck_attached,
};
