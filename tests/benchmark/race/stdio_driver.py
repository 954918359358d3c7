"""Loads a server over stdio, keeping as many requests in flight as the workload has connections."""

import os
import select
import statistics
import time
from collections import deque

from .client import FIRST_IDS, INITIALIZE, INITIALIZED, Load, verify, with_new_id
from .process import Process
from .workloads import ID, Workload


class StdioDriver:
    def __init__(self, process: Process, workload: Workload) -> None:
        assert process.child.stdin and process.child.stdout
        self.input, self.output = process.child.stdin.fileno(), process.child.stdout.fileno()
        self.workload = workload
        self.partial_line = b""
        body = workload.body(process.server.tools)
        self.line = body.replace(ID, "%d").encode() + b"\n"
        os.write(self.input, f"{INITIALIZE}\n".encode())
        self.read_lines(120)
        os.write(self.input, f"{INITIALIZED}\n{with_new_id(body)}\n".encode())
        verify(process, workload, self.read_lines(120))

    def read_lines(self, patience: float) -> bytes:
        """Whole lines, or nothing if the server stays silent or has gone."""
        while select.select([self.output], [], [], patience)[0] and (data := os.read(self.output, 1 << 16)):
            lines, newline, self.partial_line = (self.partial_line + data).rpartition(b"\n")
            if newline:
                return lines + newline
        return b""

    def run(self, seconds: int) -> Load:
        """Latencies pair replies with requests in order, which a server need not keep."""
        marker, next_id = self.workload.marker.encode(), next(FIRST_IDS)
        sent_at: deque[float] = deque()
        latencies: list[float] = []
        calls, example = 0, b""
        start = now = time.perf_counter()
        while now < start + seconds or sent_at:
            if now < start + seconds:
                room = self.workload.connections - len(sent_at)
                os.write(self.input, b"".join([self.line % id for id in range(next_id, next_id + room)]))
                next_id += room
                sent_at.extend([now] * room)
            lines = self.read_lines(5)
            if not lines:
                example = b"no reply"
                break
            now = time.perf_counter()
            replies, right = lines.count(b"\n"), lines.count(marker)
            calls += right
            example = example if right == replies else lines[:300]
            latencies.extend([now - sent_at.popleft() for _ in range(replies)])
        percentiles = statistics.quantiles(latencies, n=100)
        failures = len(latencies) + len(sent_at) - calls
        return Load(
            calls,
            failures,
            now - start,
            percentiles[49] * 1e6,
            percentiles[98] * 1e6,
            example.decode(errors="replace"),
        )
