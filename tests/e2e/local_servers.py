"""A time-stamp authority and a database private to one test, on loopback."""

import contextlib
import os
import shutil
import socket
import subprocess
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
from conftest import find_program

TSA_CONFIG = """
[tsa]
default_tsa = own
[own]
serial = serial
signer_digest = sha256
ess_cert_id_alg = sha256
default_policy = 1.2.3.4
digests = sha256
"""


def _run_openssl(directory, arguments):
    command = [find_program("openssl"), *arguments.split()]
    return subprocess.run(command, cwd=directory, check=True, capture_output=True).stdout


def create_certificate(directory, name, extension, issuer=None):
    """Returns the files of a new certificate and of its key."""
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1"
    subject_options = f"-subj /CN={name} -keyout {name}.key -out {name}.pem -addext {extension}"
    issuer_options = f"-CA {issuer}.pem -CAkey {issuer}.key -addext basicConstraints=CA:FALSE"
    _run_openssl(directory, f"{request} {subject_options} {issuer_options if issuer else ''}")
    return directory / f"{name}.pem", directory / f"{name}.key"


@contextlib.contextmanager
def start_time_authority(directory):
    """Serves time stamps signed by OpenSSL as "Clock". Yields the URL and root certificate."""
    root, _ = create_certificate(directory, "Root", "keyUsage=keyCertSign")
    create_certificate(directory, "Clock", "extendedKeyUsage=critical,timeStamping", issuer="Root")
    (directory / "tsa.conf").write_text(TSA_CONFIG)

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            (directory / "query").write_bytes(self.rfile.read(int(self.headers["Content-Length"])))
            signer = "-config tsa.conf -signer Clock.pem -inkey Clock.key"
            reply = _run_openssl(directory, f"ts -reply -queryfile query {signer}")
            self.send_response(200)
            self.end_headers()
            self.wfile.write(reply)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", root
        finally:
            server.shutdown()


@contextlib.contextmanager
def start_postgres():
    """Yields the URL and the socket directory of an empty database that requires SCRAM."""
    bin_directory = max(Path("/usr/lib/postgresql").glob("*/bin"), default=None)
    if not bin_directory:
        pytest.skip("PostgreSQL is not installed")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as directory:
        # The server refuses to run as root.
        owner = "nobody" if os.getuid() == 0 else None
        if owner:
            shutil.chown(directory, owner)
        Path(directory, "password").write_text("only-for-tests")

        def run_postgres_tool(name, *arguments):
            command = [bin_directory / name, "-D", "data", *arguments]
            subprocess.run(
                command, cwd=directory, user=owner, check=True, stdout=subprocess.DEVNULL
            )

        run_postgres_tool(
            "initdb", "-Udeedbook", "--pwfile=password", "-Ascram-sha-256", "-EUTF8", "-N"
        )
        run_postgres_tool(
            "pg_ctl", "start", "-l", "log", "-o", f"-h 127.0.0.1 -p {port} -k {directory}"
        )
        try:
            yield f"postgres://deedbook:only-for-tests@127.0.0.1:{port}/postgres", directory
        finally:
            run_postgres_tool("pg_ctl", "stop", "-m", "immediate")
