"""A loopback port that passes bytes on to another, so that a test can add TLS or a fault."""

import contextlib
import select
import socket
import socketserver
import threading


class _Handler(socketserver.BaseRequestHandler):
    def handle(self):
        relay = self.server
        relay.connections += 1
        if not relay.admit(relay.connections):
            return
        with contextlib.suppress(OSError), socket.create_connection(relay.destination) as far:
            near = relay.tls.wrap_socket(self.request, True) if relay.tls else self.request
            while True:
                for ready in select.select([near, far], [], [])[0]:
                    data = ready.recv(1 << 20)
                    if not data or not relay.carry(data):
                        return
                    (far if ready is near else near).sendall(data)


@contextlib.contextmanager
def relay_to(port, tls=None, admit=lambda number: True, carry=lambda data: True):
    """Gives the relay's port. `admit` and `carry` end a connection by returning false."""
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), _Handler) as relay:
        relay.daemon_threads = True
        relay.destination, relay.connections = ("127.0.0.1", port), 0
        relay.tls, relay.admit, relay.carry = tls, admit, carry
        threading.Thread(target=relay.serve_forever, args=[0.02]).start()
        try:
            yield relay.server_address[1]
        finally:
            relay.shutdown()
