"""The ratios that mcp-graft is meant to reach."""

from dataclasses import dataclass

Entry = tuple[str, str]
"""A server's name and a workload's."""


@dataclass(frozen=True)
class Target:
    """Calls a second: at least `factor` times those of the fastest rival."""

    entry: Entry
    factor: float
    rivals: tuple[Entry, ...]


def against(server: str, workload: str, factor: float, *peers: str) -> Target:
    return Target((server, workload), factor, tuple((peer, workload) for peer in peers))


FASTEST = ("quarkus", "rmcp", "sdk", "spring-ai")
JAVA_PEERS = ("quarkus", "sdk", "spring-ai", "solon")
MAIN = (
    against("graft", "small", 2, *FASTEST),
    against("graft", "small", 4, "solon"),
    against("graft", "small", 1.25, "quarkus-loop"),
    against("graft", "result", 2, *FASTEST),
    against("graft", "arguments", 2, *FASTEST),
    against("graft", "single", 1, *JAVA_PEERS),
    against("graft-servlet", "small", 0.95, "bare-servlet"),
    against("graft-servlet", "small", 2, "solon"),
    against("graft-servlet", "result", 1.25, "bare-servlet"),
    against("graft-servlet", "result", 2, "sdk", "spring-ai"),
    against("graft-servlet", "arguments", 1.25, "bare-servlet"),
    against("graft-servlet", "arguments", 2, "sdk", "spring-ai"),
    against("graft-endpoint", "endpoint", 20, "fastmcp"),
    against("graft-stdio", "stdio", 2, "sdk-stdio"),
)

HEAP_SHARE = 0.1
NATIVE_MEGABYTES = 15
