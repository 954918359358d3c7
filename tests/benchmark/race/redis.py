"""A Redis on loopback, for as long as the race lasts."""

import atexit
import socket
import subprocess
from functools import cache

from .build import WORK


@cache
def url() -> str:
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    atexit.register(subprocess.Popen(command, cwd=WORK, stdout=subprocess.DEVNULL).terminate)
    return f"redis://127.0.0.1:{port}"
