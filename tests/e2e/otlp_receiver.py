"""Receives OTLP/JSON on loopback while a program runs.

`python otlp_receiver.py OUTPUT PROGRAM...` writes each request to OUTPUT as one line.
"""

import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self._read_body()
        if self.path.endswith("/traces"):
            self.server.bodies.append(body)
        self.send_response(200)
        self.send_header("Content-Length", "0")
        self.end_headers()

    def _read_body(self):
        if "Content-Length" in self.headers:
            return self.rfile.read(int(self.headers["Content-Length"]))
        chunks = []
        while chunk_size := int(self.rfile.readline(), 16):
            chunks.append(self.rfile.read(chunk_size))
            self.rfile.readline()
        return b"".join(chunks)

    def log_message(self, format, *args):
        """Silent, because standard error is shared with the program under test."""


def main(output_path, *program):
    with HTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.bodies = []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        endpoint = f"http://127.0.0.1:{server.server_port}"
        variables = {
            "OTEL_EXPORTER_OTLP_PROTOCOL": "http/json",
            "OTEL_EXPORTER_OTLP_ENDPOINT": endpoint,
            # Claude Code sends its detailed traces here instead.
            "BETA_TRACING_ENDPOINT": endpoint,
        }
        exit_code = subprocess.call(program, env=os.environ | variables)
        server.shutdown()
    Path(output_path).write_bytes(b"\n".join(server.bodies))
    return exit_code


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
