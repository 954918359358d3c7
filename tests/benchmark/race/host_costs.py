"""What a server costs its host when it is not busy."""

import statistics
import sys
import time
from dataclasses import dataclass

from .rounds import Plan, drive
from .servers import SERVERS
from .workloads import MAIN

SMALL = MAIN[0]
# All of the heap is resident from the start, and no compiler keeps scratch memory.
STEADY_MEMORY = ("-XX:+AlwaysPreTouch", "-Xint")
# Longer than the usual periodic timer.
IDLE_SECONDS = 10


@dataclass(frozen=True)
class HostCosts:
    """`native_megabytes` is all that the process holds beyond an empty JVM, class metadata too."""

    first_answer_seconds: float
    idle_wake_ups: int | None = None
    native_megabytes: float | None = None


def first_answer(plan: Plan, name: str) -> float:
    start = time.perf_counter()
    with plan.launch(name) as process:
        drive(process, SMALL)
        return time.perf_counter() - start


def idle(plan: Plan, name: str) -> tuple[int, float]:
    with (
        plan.launch(name, *STEADY_MEMORY) as process,
        plan.launch(name, *STEADY_MEMORY, main="bench.HeapProbe") as empty,
    ):
        for workload in MAIN:
            if name in workload.servers:
                drive(process, workload)
        time.sleep(2)
        before = process.wake_ups()
        time.sleep(IDLE_SECONDS)
        woken = {thread: count - before.get(thread, 0) for thread, count in process.wake_ups().items()}
        for thread in filter(woken.get, woken):
            print(f"{name}: thread {thread} woke {woken[thread]} times while idle", file=sys.stderr)
        return sum(woken.values()), process.resident_megabytes() - empty.resident_megabytes()


def measure_host_costs(plan: Plan) -> dict[str, HostCosts]:
    costs = {}
    for name in plan.servers:
        if name in SMALL.servers and SERVERS[name].jdk:
            start_up = statistics.median(first_answer(plan, name) for _ in range(plan.rounds))
            costs[name] = HostCosts(start_up, *idle(plan, name)) if name == "graft" else HostCosts(start_up)
    return costs
