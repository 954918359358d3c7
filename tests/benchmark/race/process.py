"""A running server, and what Linux says about it."""

import os
import re
import socket
import subprocess
from pathlib import Path

from .build import WORK
from .ports import free_port
from .servers import Server

# These wake by themselves in any JVM.
JVM_THREADS = re.compile(r"VM |C[12] Compiler|ParGC|GC Thread|G1 |Service Thread|Monitor Deflat")


class Process:
    """Launches a server in the work folder, with its output in NAME.log there."""

    def __init__(self, server: Server, jar: Path, options: list[str], main: str | None) -> None:
        self.server = server
        self.port = free_port()
        self.probe_port = free_port()
        self.log = WORK / f"{server.name}.log"
        command = server.command(jar, self.port, [f"-Dprobe.port={self.probe_port}", *options], main)
        with self.log.open("ab") as log:
            stdout = subprocess.PIPE if server.stdio else log
            self.child = subprocess.Popen(command, cwd=WORK, stdin=subprocess.PIPE, stdout=stdout, stderr=log)
        self.proc = Path("/proc") / str(self.child.pid)

    def __enter__(self) -> "Process":
        return self

    def __exit__(self, *_: object) -> None:
        self.child.terminate()
        try:
            self.child.wait(10)
        except subprocess.TimeoutExpired:
            self.child.kill()
            self.child.wait()

    def cpu_seconds(self) -> float:
        user, system = (self.proc / "stat").read_text().rpartition(")")[2].split()[11:13]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")

    def heap_allocated(self) -> int:
        if self.server.jdk is None:
            return 0
        with socket.create_connection(("127.0.0.1", self.probe_port), timeout=30) as probe:
            return int(probe.makefile().read())

    def resident_megabytes(self) -> float:
        return field(self.proc / "smaps_rollup", "Rss") / 1024

    def wake_ups(self) -> dict[str, int]:
        """How often each thread that is not the JVM's own has slept so far, by id and name."""
        counts = {}
        for task in (self.proc / "task").iterdir():
            try:
                name = (task / "comm").read_text().strip()
                if not JVM_THREADS.match(name):
                    counts[f"{task.name} {name}"] = field(task / "status", "voluntary_ctxt_switches")
            except (FileNotFoundError, ProcessLookupError):
                continue  # The thread has just ended.
        return counts


def field(path: Path, name: str) -> int:
    return int(re.findall(rf"^{name}:\s+(\d+)", path.read_text(), re.MULTILINE)[0])
