"""Usage: arrow_check.py RELAY FOLDER CHECK

Holds smelt's Arrow codec against pyarrow, for test_arrow.py, in the Python that has pyarrow.
"""

import decimal
import random
import subprocess
import sys
from pathlib import Path

import pyarrow as pa

decimal.getcontext().prec = 50
RANDOM = random.Random(7)


def whole(bits):
    low, high = -2 ** (bits - 1), 2 ** (bits - 1) - 1
    return lambda: RANDOM.choice([low, high, 0, -1, RANDOM.randint(low, high)])


def decimals(precision, scale):
    most = 10 ** precision - 1
    return pa.decimal128(precision, scale), lambda: decimal.Decimal(
        RANDOM.choice([most, -most, RANDOM.randint(-most, most)])).scaleb(-scale)


def real():
    return RANDOM.choice([float("inf"), -0.0, 5e-324, RANDOM.uniform(-1e30, 1e30)])


KINDS = [
    (pa.bool_(), lambda: RANDOM.random() < 0.5),
    (pa.int16(), whole(16)), (pa.int32(), whole(32)), (pa.int64(), whole(64)),
    (pa.float32(), real), (pa.float64(), real),
    decimals(1, 0), decimals(18, 4), decimals(19, 19), decimals(38, 9),
    (pa.date32(), whole(32)),
    (pa.timestamp("us"), whole(64)), (pa.timestamp("us", "UTC"), whole(64)),
    (pa.string(), lambda: "".join(RANDOM.choices("a\0'é🙂", k=RANDOM.randrange(9)))),
    (pa.binary(), lambda: RANDOM.randbytes(RANDOM.randrange(9))),
]


def make_table(kinds, rows, nulls):
    return pa.table({
        f"c{i}": pa.array([None if RANDOM.random() < nulls else make() for _ in range(rows)], kind)
        for i, (kind, make) in enumerate(kinds)})


def encode(table, batch_rows=None, **options):
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema, options=pa.ipc.IpcWriteOptions(**options)) as writer:
        writer.write_table(table, batch_rows)
    return sink.getvalue().to_pybytes()


def relay(stream, piece_bytes=1 << 20):
    """The pieces that come back, each as a table, or None if the stream is refused."""
    path = Path(sys.argv[2], "stream.arrows")
    path.write_bytes(stream)
    done = subprocess.run([sys.argv[1], path, str(piece_bytes)], stdout=subprocess.PIPE)
    assert done.returncode in (0, 1), f"exit {done.returncode} on {path}"
    pieces, output = [], pa.BufferReader(done.stdout)
    while done.returncode == 0 and output.tell() < output.size():
        [batch] = pa.ipc.open_stream(output)
        pieces.append(pa.Table.from_struct_array(batch["rows"].flatten()))
    return pieces or None


def values_come_back():
    most_pieces = 0
    for _ in range(150):
        table = make_table(RANDOM.choices(KINDS, k=RANDOM.randint(1, 20)),
                           RANDOM.choice([0, 1, 7, 8, 9, 100]), RANDOM.choice([0, 0.3, 1]))
        pieces = relay(encode(table, RANDOM.choice([3, 64, 1000])), RANDOM.choice([200, 1 << 20]))
        for piece in pieces:
            piece.validate(full=True)
        assert pa.concat_tables(pieces).equals(table), table
        most_pieces = max(most_pieces, len(pieces))
    assert most_pieces > 10


def other_layouts_are_refused():
    for column in (pa.array([1], pa.uint32()), pa.array([1], pa.int8()), pa.array([[1]]),
                   pa.array([1], pa.date64()), pa.array([1], pa.timestamp("ns")),
                   pa.array(["a"], pa.large_string()), pa.array(["a"]).dictionary_encode(),
                   pa.array([1], pa.decimal256(5, 0)), pa.array([100], pa.decimal128(5, -2))):
        assert relay(encode(pa.table({"c0": column}))) is None, column.type
    assert relay(encode(make_table(KINDS, 50, 0), compression="zstd")) is None


def damage_is_survived():
    stream = encode(make_table(KINDS, 9, 0.3))
    for length in RANDOM.sample(range(len(stream)), 100):
        assert relay(stream[:length]) is None, length
    for _ in range(300):
        damaged = bytearray(stream)
        damaged[RANDOM.randrange(len(stream))] = RANDOM.choice([0, 1, 0x7F, 0x80, 0xFF])
        relay(damaged)


globals()[sys.argv[3]]()
