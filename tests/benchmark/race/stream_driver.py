"""Loads a server whose replies all come on one stream: stdio, or HTTP+SSE.

Requests are pipelined, with as many in flight as the workload has connections.
"""

import os
import select
import statistics
import time
from abc import ABC, abstractmethod
from collections import deque

from .client import FIRST_IDS, INITIALIZE, INITIALIZED, Load, verify, with_new_id
from .http_driver import client_headers, connect, raw_request
from .process import Process
from .workloads import ID, Workload

REPLY = b'"jsonrpc"'
# A heartbeat on HTTP+SSE, which answers nothing.
PING = b'"method":"ping"'


class StreamDriver(ABC):
    replies: int
    partial_line = b""

    def __init__(self, process: Process, workload: Workload) -> None:
        self.workload = workload
        body = workload.body()
        self.template = self.frame(body).replace(b"%", b"%%").replace(ID.encode(), b"%d")
        self.send(self.frame(INITIALIZE))
        self.await_line(REPLY)
        self.send(self.frame(INITIALIZED) + self.frame(with_new_id(body)))
        verify(process, workload, self.await_line(REPLY))

    @abstractmethod
    def frame(self, message: str) -> bytes: ...

    @abstractmethod
    def send(self, frames: bytes) -> None: ...

    def read_lines(self, patience: float) -> bytes:
        """Whole lines, or nothing if the server stays silent or has gone."""
        while select.select([self.replies], [], [], patience)[0] and (data := os.read(self.replies, 1 << 16)):
            lines, newline, self.partial_line = (self.partial_line + data).rpartition(b"\n")
            if newline:
                return lines + newline
        return b""

    def await_line(self, pattern: bytes) -> bytes:
        while lines := self.read_lines(120):
            for line in lines.splitlines():
                if pattern in line and PING not in line:
                    return line
        raise SystemExit(f"No answer came for the workload {self.workload.name}.")

    def run(self, seconds: int) -> Load:
        """Latencies pair replies with requests in order, which a server need not keep."""
        marker, next_id = self.workload.marker.encode(), next(FIRST_IDS)
        sent_at: deque[float] = deque()
        latencies: list[float] = []
        calls, example = 0, b""
        start = now = time.perf_counter()
        while now < start + seconds or sent_at:
            room = self.workload.connections - len(sent_at)
            if room and now < start + seconds:
                self.send(b"".join([self.template % id for id in range(next_id, next_id + room)]))
                next_id += room
                sent_at.extend([now] * room)
            lines = self.read_lines(5)
            if not lines:
                example = b"no reply"
                break
            now = time.perf_counter()
            replies, right = lines.count(REPLY) - lines.count(PING), lines.count(marker)
            calls += right
            example = example if right == replies else lines[:300]
            latencies.extend([now - sent_at.popleft() for _ in range(replies)])
        percentiles = statistics.quantiles(latencies, n=100)
        p50, p99 = percentiles[49] * 1e6, percentiles[98] * 1e6
        failures = len(latencies) + len(sent_at) - calls
        return Load(calls, failures, now - start, p50, p99, example.decode(errors="replace"))


class StdioDriver(StreamDriver):
    def __init__(self, process: Process, workload: Workload) -> None:
        assert process.child.stdin and process.child.stdout
        self.requests, self.replies = process.child.stdin.fileno(), process.child.stdout.fileno()
        super().__init__(process, workload)

    def frame(self, message: str) -> bytes:
        return f"{message}\n".encode()

    def send(self, frames: bytes) -> None:
        os.write(self.requests, frames)


class SseDriver(StreamDriver):
    def __init__(self, process: Process, workload: Workload) -> None:
        self.process, self.workload = process, workload
        self.stream, self.posts = connect(process), connect(process)
        self.stream.request(
            "GET", "/sse" if process.server.ours else "/mcp/sse", headers={"Accept": "text/event-stream"}
        )
        self.replies = self.stream.sock.fileno()
        self.endpoint = self.await_line(b"data:").removeprefix(b"data:").strip().decode()
        super().__init__(process, workload)

    def frame(self, message: str) -> bytes:
        return raw_request(self.process, self.endpoint, client_headers(self.process), message)

    def send(self, frames: bytes) -> None:
        # The posts' own answers hold no reply, and are dropped.
        if select.select([self.posts.sock], [], [], 0)[0]:
            self.posts.sock.recv(1 << 20)
        self.posts.sock.sendall(frames)

    def run(self, seconds: int) -> Load:
        # The server may have closed the last connection as idle.
        self.posts = connect(self.process)
        return super().run(seconds)
