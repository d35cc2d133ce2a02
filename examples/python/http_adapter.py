"""Serve the adapter over HTTP on 127.0.0.1, and print its URL as the first line."""

import argparse
import contextlib
import os
import sys
import threading
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer

from adapter import answer

MAX_REQUEST_BYTES = 64 << 20
THREAD_STACK_BYTES = 16 << 20  # Some systems give a thread too little for deeply nested values.


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"  # Keeps the connection open between requests.
    disable_nagle_algorithm = True  # Or each body waits for its headers' delayed ACK.

    def do_POST(self) -> None:
        try:
            length = int(self.headers.get("Content-Length", ""))
        except ValueError:
            length = -1
        if length < 0:
            self.send_error(HTTPStatus.LENGTH_REQUIRED)
            return
        if length > MAX_REQUEST_BYTES:
            self.send_error(HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
            return
        reply = answer(self.rfile.read(length))
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply)

    def log_request(self, code: object = None, size: object = None) -> None:
        """Log errors only, not a line for each request."""


class Server(ThreadingTCPServer):
    """Unlike http.server's servers, this one does not ask DNS for its own name at start."""

    allow_reuse_address = os.name != "nt"  # On Windows it would share a port that is in use.
    daemon_threads = True
    request_queue_size = 128


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("port", nargs="?", type=int, default=0, help="0, the default, picks one")
    port = parser.parse_args().port
    threading.stack_size(THREAD_STACK_BYTES)
    try:
        server = Server(("127.0.0.1", port), Handler)
    except (OSError, OverflowError) as error:
        sys.exit(f"cannot listen on port {port}: {error}")
    with server, contextlib.suppress(KeyboardInterrupt):
        sys.stdout.buffer.write(b"http://127.0.0.1:%d/\n" % server.server_address[1])
        sys.stdout.buffer.flush()
        server.serve_forever()


if __name__ == "__main__":
    main()
