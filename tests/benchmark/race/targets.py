"""The ratios that mcp-graft is meant to reach."""

from dataclasses import dataclass
from typing import Literal

Entry = tuple[str, str]
"""A server's name and a workload's."""

Measure = Literal["rate", "CPU", "p99"]


@dataclass(frozen=True)
class Target:
    """At least `factor` times as good as the best rival: more calls a second, or less CPU or latency."""

    entry: Entry
    factor: float
    rivals: tuple[Entry, ...]
    measure: Measure = "rate"


def against(server: str, workload: str, factor: float, *peers: str, by: Measure = "rate") -> Target:
    return Target((server, workload), factor, tuple((peer, workload) for peer in peers), by)


def in_proportion(server: str, workload: str, larger_server: str | None = None) -> Target:
    """Ten times the work at a tenth of the rate, less a fifth for noise and the processor's caches."""
    return Target((larger_server or server, f"{workload}-x10"), 0.08, ((server, workload),))


SDKS = ("sdk", "sdk-modern")
FASTEST = ("quarkus", "rmcp", *SDKS, "spring-ai")
JAVA_PEERS = ("quarkus", *SDKS, "spring-ai", "solon")
MAIN = (
    against("graft-servlet", "small", 0.95, "bare-servlet"),
    against("graft-servlet", "small", 1 / 1.5, "bare-servlet", by="p99"),
    against("graft-servlet", "small", 1, *SDKS),
    against("graft-servlet", "result", 2.5, *SDKS),
    against("graft-servlet", "arguments", 6, *SDKS),
    against("graft", "small", 0.85, "fixed-reply"),
    against("graft", "small", 2.5, *FASTEST, by="CPU"),
    against("graft", "single", 0.94, "fixed-reply"),
    against("graft", "result", 2.25, *FASTEST),
    against("graft", "arguments", 3, *FASTEST),
    against("graft-stdio", "stdio", 2, "sdk-stdio"),
    against("graft-endpoint", "endpoint", 20, "fastmcp"),
)

HEAP_SHARE = 0.1
NATIVE_MEGABYTES = 15
