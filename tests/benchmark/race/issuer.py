"""A token issuer on loopback, with a key made for this run."""

import base64
import json
import subprocess
import threading
import time
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from .build import WORK

KEY = WORK / "issuer.pem"
PUBLISHED = WORK / "issuer"


def base64url(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).rstrip(b"=").decode()


def openssl(*arguments: object, stdin: str = "") -> bytes:
    return subprocess.check_output(["openssl", *map(str, arguments)], input=stdin.encode())


@cache
def url() -> str:
    """Starts publishing the key at /jwks.json."""
    openssl("genrsa", "-out", KEY, 2048)
    modulus = bytes.fromhex(openssl("rsa", "-in", KEY, "-noout", "-modulus").decode().partition("=")[2])
    key = {"kty": "RSA", "kid": "1", "alg": "RS256", "use": "sig", "n": base64url(modulus), "e": "AQAB"}
    PUBLISHED.mkdir()
    (PUBLISHED / "jwks.json").write_text(json.dumps({"keys": [key]}))
    server = ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=str(PUBLISHED))
    )
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}"


@cache
def token() -> str:
    now = int(time.time())
    header = {"alg": "RS256", "kid": "1", "typ": "JWT"}
    claims = {"iss": url(), "aud": "benchmark", "sub": "sample-caller", "iat": now, "exp": now + 86400}
    # Without it, this would pass for an ID token, and be refused.
    claims["client_id"] = "sample-client"
    signed = ".".join(base64url(json.dumps(part).encode()) for part in (header, claims))
    return f"{signed}.{base64url(openssl('dgst', '-sha256', '-sign', KEY, stdin=signed))}"
