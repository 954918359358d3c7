"""A Redis on loopback, for as long as the race lasts."""

import atexit
import subprocess
from functools import cache

from .build import WORK
from .ports import free_port


@cache
def url() -> str:
    port = free_port()
    command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    atexit.register(subprocess.Popen(command, cwd=WORK, stdout=subprocess.DEVNULL).terminate)
    return f"redis://127.0.0.1:{port}"
