"""A certificate authority and a timestamp authority on this machine, whose answers OpenSSL makes."""

import subprocess
import threading
from base64 import b64encode
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

from cryptography import x509

from tests.programs import needs

CONFIG = """
[tsa]
default_tsa = own
[own]
serial = serial
signer_cert = tsa.pem
signer_key = tsa.key
signer_digest = sha256
default_policy = 1.2.3.4
digests = sha256
ess_cert_id_alg = sha256
"""
CA_CONFIG = """
[ca]
default_ca = own
[own]
database = index
default_md = sha256
default_crl_days = 1
"""


def openssl(folder, command):
    needs("openssl")
    return subprocess.run(
        f"openssl {command}", shell=True, cwd=folder, check=True, capture_output=True
    ).stdout


def issue(folder, name, *extensions, key="rsa:2048"):
    """NAME.key, and NAME.pem under the root in root.pem."""
    new = f"req -x509 -newkey {key} -nodes -days 30"
    if not (folder / "root.pem").exists():
        openssl(folder, f"{new} -subj /CN=Root -keyout root.key -out root.pem")
    added = " ".join(f"-addext '{each}'" for each in ("basicConstraints=CA:FALSE", *extensions))
    openssl(
        folder,
        f"{new} -subj /CN={name} -keyout {name}.key -out {name}.pem -CA root.pem -CAkey root.key {added}",
    )


@contextmanager
def timestamp_authority(folder, login=None, *extensions):
    """With a `login`, as `name:password`, it serves only those who give it."""
    issue(
        folder,
        "tsa",
        "extendedKeyUsage=critical,timeStamping",
        "keyUsage=digitalSignature,nonRepudiation",
        *extensions,
    )
    (folder / "tsa.cnf").write_text(CONFIG)

    class Handler(QuietHandler):
        def do_POST(self):
            (folder / "query").write_bytes(self.rfile.read(int(self.headers["Content-Length"])))
            if self.headers["Authorization"] != (login and f"Basic {b64encode(login.encode()).decode()}"):
                self.send_error(401)
                return
            reply = openssl(folder, "ts -reply -config tsa.cnf -queryfile query")
            self.send_response(server.status)
            self.end_headers()
            self.wfile.write(reply)

    with serving(Handler) as server:
        yield server


@contextmanager
def revocation_service(folder):
    """OCSP and a CRL for what the root has issued. The names in its `revoked` are revoked."""
    (folder / "ca.cnf").write_text(CA_CONFIG)

    class Handler(QuietHandler):
        def do_POST(self):
            (folder / "asked").write_bytes(self.rfile.read(int(self.headers["Content-Length"])))
            signer = "-CA root.pem -rsigner root.pem -rkey root.key"
            self.answer(f"ocsp -index index {signer} -ndays 1 -reqin asked -respout answer")

        def do_GET(self):
            signer = "-cert root.pem -keyfile root.key"
            self.answer(f"ca -config ca.cnf {signer} -gencrl | openssl crl -outform DER -out answer")

        def answer(self, command):
            (folder / "index").write_text("".join(map(entry, set(folder.glob("*.pem")))))
            openssl(folder, command)
            self.send_response(server.status)
            self.end_headers()
            self.wfile.write((folder / "answer").read_bytes())

    def entry(path):
        serial = x509.load_pem_x509_certificate(path.read_bytes()).serial_number
        state, since = ("R", "200101000000Z") if path.stem in server.revoked else ("V", "")
        digits = serial.to_bytes((serial.bit_length() + 7) // 8).hex().upper()
        return f"{state}\t491231000000Z\t{since}\t{digits}\tunknown\t/CN={path.stem}\n"

    with serving(Handler) as server:
        server.revoked = set()
        yield server


class QuietHandler(BaseHTTPRequestHandler):
    def log_message(self, *args):
        pass


@contextmanager
def serving(handler):
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        server.status, server.url = 200, f"http://127.0.0.1:{server.server_port}/"
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        try:
            yield server
        finally:
            server.shutdown()
