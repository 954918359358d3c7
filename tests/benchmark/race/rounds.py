"""The race itself: start all, check each, warm each, then load them in turns."""

import statistics
import sys
from contextlib import ExitStack
from dataclasses import astuple, dataclass
from pathlib import Path

from .client import Driver
from .http_driver import HttpDriver
from .process import Process
from .servers import SERVERS
from .stream_driver import SseDriver, StdioDriver
from .targets import Entry
from .workloads import Workload, modern


@dataclass(frozen=True)
class Figures:
    """Of one server under one workload."""

    calls_a_second: float
    cpu_micros: float
    heap_bytes: float
    p50_micros: float
    p99_micros: float
    failures: int


@dataclass(frozen=True)
class Plan:
    """What to race, and for how long."""

    entries: list[tuple[str, Workload]]
    jar: Path
    our_options: list[str]
    warm_up: int
    rounds: int
    seconds: int

    @property
    def servers(self) -> list[str]:
        return list(dict.fromkeys(server for server, _ in self.entries))

    def launch(self, name: str, *options: str, main: str | None = None) -> Process:
        server = SERVERS[name]
        return Process(server, self.jar, [*options, *(self.our_options if server.ours else [])], main)


def drive(process: Process, workload: Workload) -> Driver:
    if process.server.stdio:
        return StdioDriver(process, workload)
    if process.server.modern_only:
        return HttpDriver(process, modern(workload))
    return SseDriver(process, workload) if workload.sse else HttpDriver(process, workload)


def measure(process: Process, driver: Driver, seconds: int, title: str) -> Figures:
    heap, cpu = process.heap_allocated(), process.cpu_seconds()
    load = driver.run(seconds)
    cpu, heap = process.cpu_seconds() - cpu, process.heap_allocated() - heap
    failed = f", {load.failures} FAILED: {load.example_failure}" if load.failures else ""
    print(f"{title}: {load.calls / load.seconds:,.0f} a second{failed}", file=sys.stderr)
    calls = max(load.calls, 1)
    return Figures(
        load.calls / load.seconds,
        cpu * 1e6 / calls,
        heap / calls,
        load.p50_micros,
        load.p99_micros,
        load.failures,
    )


def medians(rounds: list[Figures]) -> Figures:
    rate, cpu, heap, p50, p99, _ = map(statistics.median, zip(*map(astuple, rounds)))
    return Figures(rate, cpu, heap, p50, p99, sum(figures.failures for figures in rounds))


def race(plan: Plan) -> dict[Entry, Figures]:
    with ExitStack() as running:
        processes = {name: running.enter_context(plan.launch(name)) for name in plan.servers}
        drivers = {(name, workload.name): drive(processes[name], workload) for name, workload in plan.entries}
        for name, process in processes.items():
            print(f"warming {name} (pid {process.child.pid}, port {process.port})", file=sys.stderr)
            own = [driver for (server, _), driver in drivers.items() if server == name]
            for driver in own if plan.warm_up else []:
                driver.run(max(1, round(plan.warm_up / len(own))))
        results: dict[Entry, list[Figures]] = {entry: [] for entry in drivers}
        for number in range(1, plan.rounds + 1):
            for (name, workload), driver in drivers.items():
                title = f"round {number}, {workload}, {name}"
                results[name, workload].append(measure(processes[name], driver, plan.seconds, title))
    return {entry: medians(rounds) for entry, rounds in results.items()}
