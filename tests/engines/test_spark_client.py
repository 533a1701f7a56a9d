"""What the Spark client says about bad addresses and bad servers. None of this needs Spark."""

import contextlib
import socket
import struct
import threading

import pytest

from engines import targets

SECRET = "hush-hush-4711"


def query(project, url):
    project.write(targets.base_files({"type": "spark", "connect_url": url}, is_dbt=False))
    output = project.run("query", "SELECT 1", code=(1, 2)).output
    assert SECRET not in output
    return output


@pytest.mark.parametrize("url, fault", [
    ("http://127.0.0.1:PORT", "is not a Spark Connect URL"),
    ("sc://127.0.0.1:PORT/path", "is not a Spark Connect URL"),
    (f"sc://127.0.0.1:PORT;token={SECRET}", "is not a Spark Connect URL"),
    (f"sc://127.0.0.1:PORT/?token={SECRET}", "is not a Spark Connect URL"),
    (f"sc://me:{SECRET}@127.0.0.1:PORT", "is not a Spark Connect URL"),
    ("sc://127.0.0.1:PORT/;use_ssl", "is not key=value"),
    ("sc://127.0.0.1:PORT/;use_ssl=yes", "neither true nor false"),
    ("sc://127.0.0.1:PORT/;session_id=1", "a session of its own"),
    ("sc://127.0.0.1:PORT/;team=a%0D%0Ab", "cannot be sent as a header"),
    (f"sc://127.0.0.1:PORT/;token={SECRET}%0A", "cannot be sent as a header"),
    (f"sc://127.0.0.1:PORT/;token={SECRET}", "cannot reach Spark at 127.0.0.1:"),
])
def test_bad_address(project, url, fault):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        assert fault in query(project, url.replace("PORT", str(unheard.getsockname()[1])))


def frame(kind, flags, payload=b"", stream=1):
    return struct.pack(">I", len(payload))[1:] + struct.pack(">BBI", kind, flags, stream) + payload


def headers(pairs, ends=False):
    block = b"".join(b"\0" + bytes([len(name)]) + name + bytes([len(value)]) + value
                     for name, value in pairs.items())
    return frame(1, 4 | ends, block)


def data(payload):
    return frame(0, 0, payload)


SETTINGS = frame(4, 0, stream=0)
OPENING = SETTINGS + headers({b":status": b"200"})
SUCCESS = headers({b"grpc-status": b"0"}, ends=True)


@contextlib.contextmanager
def answering(reply):
    """The port of a server that sends `reply` once it has a request, and hangs up on one that
    has no status."""
    def serve():
        with listener.accept()[0] as connection, contextlib.suppress(OSError):
            request = b""
            while b"spark.sql" not in request and (more := connection.recv(1 << 16)):
                request += more
            connection.sendall(reply)
            if not reply.endswith(SUCCESS):
                connection.shutdown(socket.SHUT_WR)
            while connection.recv(1 << 16):
                pass

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=serve, daemon=True).start()
        yield listener.getsockname()[1]


@pytest.mark.parametrize("reply, fault", [
    (b"", "cannot reach Spark"),
    (b"HTTP/1.1 400 Bad Request\r\n\r\n", "cannot reach Spark"),
    (SETTINGS + headers({b":status": b"404"}) + data(b"<html>"), "HTTP status 404"),
    (SETTINGS + headers({b":status": b"401"}, ends=True), "refused the token"),
    (SETTINGS + headers({b":status": b"200", b"grpc-status": b"13",
                         b"grpc-message": b"no%20" + SECRET.encode()}, ends=True), "no ***"),
    (OPENING, "lost the connection"),
    (OPENING + frame(0, 1, b"\0\0\0\0\0"), "the reply has no end"),
    (OPENING + SUCCESS, "is empty"),
    (OPENING + data(b"\1\0\0\0\0") + SUCCESS, "is not plain gRPC"),
    (OPENING + data(b"\0\x7f\0\0\0") + SUCCESS, "over the limit of 128 MiB"),
    (OPENING + data(b"\0\0\0\0\7abc") + SUCCESS, "is cut short"),
    (OPENING + data(b"\0\0\0\0\1\xff") + SUCCESS, "cannot be read"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_bad_server(project, reply, fault):
    with answering(reply) as port:
        assert fault in query(project, f"sc://127.0.0.1:{port}/;token={SECRET}")
