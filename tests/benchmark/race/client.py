"""What the drivers share: ids, the handshake, and the check of a reply."""

import itertools
import json
from dataclasses import dataclass
from typing import Protocol

from .process import Process
from .workloads import CLIENT, ID, Json, Workload

REVISION = "2025-11-25"
INITIALIZE = json.dumps(
    {
        "jsonrpc": "2.0",
        "id": 0,
        "method": "initialize",
        "params": {"protocolVersion": REVISION, "capabilities": {}, "clientInfo": CLIENT},
    }
)
INITIALIZED = json.dumps({"jsonrpc": "2.0", "method": "notifications/initialized"})

# Each run of a driver takes the next hundred million ids.
FIRST_IDS = itertools.count(10**11, 10**8)


@dataclass(frozen=True)
class Load:
    """One timed run. `calls` are the right replies only."""

    calls: int
    failures: int
    seconds: float
    p50_micros: float
    p99_micros: float
    example_failure: str


class Driver(Protocol):
    """Loads one server with one workload. Making one checks a reply."""

    def run(self, seconds: int) -> Load: ...


def with_new_id(body: str) -> str:
    return body.replace(ID, str(next(FIRST_IDS)))


def verify(process: Process, workload: Workload, raw: bytes, status: int = 200) -> None:
    """Stops the benchmark unless this is the right reply: plain JSON, or events that end with it."""
    try:
        last_event = raw.rpartition(b"\ndata:")[2].removeprefix(b"data:")
        reply: Json = json.loads(last_event) if status == 200 else {}
        right = status == workload.status and workload.marker.encode() in raw and workload.check(reply)
        right = right and raw.count(b"notifications/progress") == workload.progress_notices
    except (ValueError, LookupError, TypeError):
        right = False
    if not right:
        raise SystemExit(
            f"{process.server.name} answered {workload.name} wrongly (see {process.log}):\n"
            f"{status} {raw[:600].decode(errors='replace')}"
        )
