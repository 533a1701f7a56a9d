"""Reads and writes DuckDB files through DuckDB's own library, so no check relies on smelt."""

import contextlib
import ctypes
import functools
import os
from ctypes import POINTER, byref, c_char_p, c_uint64, c_void_p
from pathlib import Path

LIBRARY = Path(__file__).parents[2] / ".deps/duckdb/lib/libduckdb.so"
Result = c_uint64 * 6


class DuckDBError(Exception):
    pass


@functools.cache
def library():
    lib = ctypes.CDLL(os.environ.get("SMELT_TEST_LIBDUCKDB", str(LIBRARY)))
    lib.duckdb_query.argtypes = [c_void_p, c_char_p, POINTER(Result)]
    lib.duckdb_connect.argtypes = [c_void_p, POINTER(c_void_p)]
    lib.duckdb_result_error.restype = c_char_p
    lib.duckdb_value_varchar.argtypes = [POINTER(Result), c_uint64, c_uint64]
    lib.duckdb_value_varchar.restype = c_void_p
    lib.duckdb_free.argtypes = [c_void_p]
    return lib


def _cell(result, column, row):
    pointer = library().duckdb_value_varchar(result, column, row)
    text = ctypes.string_at(pointer).decode() if pointer else None
    library().duckdb_free(pointer)
    return text


class Connection:
    def __init__(self, handle):
        self.handle = handle

    def execute(self, sql):
        """Run statements, and return the last one's rows. Its columns must be of plain types."""
        lib, result = library(), Result()
        try:
            if lib.duckdb_query(self.handle, sql.encode(), result):
                raise DuckDBError(lib.duckdb_result_error(result).decode())
            columns = range(lib.duckdb_column_count(result))
            rows = range(lib.duckdb_row_count(result))
            return [[_cell(result, column, row) for column in columns] for row in rows]
        finally:
            lib.duckdb_destroy_result(result)

    def rows(self, select):
        """The rows of a query, each cell as DuckDB casts it to text, or None."""
        return self.execute(f"SELECT COLUMNS(*)::VARCHAR FROM ({select}\n)")


@contextlib.contextmanager
def connect(path):
    """Hold the file open, and locked, for the length of the block."""
    lib, database, handle = library(), c_void_p(), c_void_p()
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    if lib.duckdb_open(os.fsencode(path), byref(database)):
        raise DuckDBError(f"cannot open {path}")
    try:
        lib.duckdb_connect(database, byref(handle))
        connection = Connection(handle)
        connection.execute("SET TimeZone = 'UTC'")
        yield connection
    finally:
        lib.duckdb_disconnect(byref(handle))
        lib.duckdb_close(byref(database))
