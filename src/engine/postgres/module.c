/* The table of functions that the program looks up in this module. */
#include "engine/postgres/pg.h"

const EngineOps smelt_engine = {
    .open = pg_open,
    .close = pg_close,
    .connect = pg_connect,
    .disconnect = pg_disconnect,
    .interrupt = pg_interrupt,
    .execute = pg_execute,
    .query = pg_query,
    .describe = pg_describe,
    .read = pg_read,
    .list = pg_list,
    .prepare = pg_prepare,
    .replace = pg_replace,
    .overwrite = pg_overwrite,
    .announce = pg_announce,
    .settle = pg_settle,
    .attached = pg_attached,
    .table_stamp = pg_table_stamp,
};
