"""Races mcp-graft against other MCP servers. Needs Linux, wrk, JAVA8_HOME and JAVA25_HOME.

Figures go to standard output; the chart and the servers' logs to target/benchmark.
The exit code is 1 if mcp-graft got a reply wrong or lost one. A missed target is only reported.
"""

import argparse
import shutil
import signal
import sys
from collections.abc import Collection
from pathlib import Path

from . import targets, wide, workloads
from .build import WORK, build, package_jar
from .chart import chart
from .host_costs import measure_host_costs
from .report import report, table
from .rounds import Plan, race
from .servers import SERVERS
from .timings import measure_timings


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("tests/benchmark/run", description=__doc__)
    parser.add_argument(
        "--wide", action="store_true", help="race other features, ten times the size, and audit"
    )
    parser.add_argument("--servers", help="separated by commas, of: " + ", ".join(SERVERS))
    parser.add_argument(
        "--workloads",
        help="separated by commas, of: "
        + ", ".join(its.name for its in workloads.MAIN)
        + "; with --wide: "
        + ", ".join(its.name for its in wide.WORKLOADS),
    )
    parser.add_argument("--warm-up", type=int, default=30, help="seconds for each server (default 30)")
    parser.add_argument("--rounds", type=int, default=3, help="default 3")
    parser.add_argument("--seconds", type=int, default=4, help="of each round (default 4)")
    parser.add_argument(
        "--no-host-costs", action="store_true", help="skip start-up, idle wake-ups, memory, files and reloads"
    )
    parser.add_argument("--jar", type=Path, help="race this jar, in place of building the checkout's")
    parser.add_argument(
        "--java-option", action="append", default=[], help="for our JVMs, as --java-option=-Dx=y"
    )
    return parser.parse_args()


def chosen(names: str | None, known: Collection[str]) -> Collection[str]:
    picked = names.split(",") if names else known
    if unknown := set(picked) - set(known):
        raise SystemExit(f"Unknown: {', '.join(unknown)}. Choose from: {', '.join(known)}")
    return picked


def main() -> int:
    arguments = parse_arguments()
    servers = chosen(arguments.servers, SERVERS)
    offered, goals = (wide.WORKLOADS, wide.TARGETS) if arguments.wide else (workloads.MAIN, targets.MAIN)
    names = chosen(arguments.workloads, [its.name for its in offered])
    entries = [
        (server, its) for its in offered if its.name in names for server in its.servers if server in servers
    ]
    if not entries:
        raise SystemExit("None of those servers runs any of those workloads.")
    if not shutil.which("wrk"):
        raise SystemExit("wrk is not on the PATH.")

    # So that the servers are stopped on the way out.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    shutil.rmtree(WORK, ignore_errors=True)
    WORK.mkdir(parents=True)
    jar = WORK / "mcp-graft.jar"
    plan = Plan(entries, jar, arguments.java_option, arguments.warm_up, arguments.rounds, arguments.seconds)
    if any(SERVERS[name].ours for name in plan.servers):
        # A copy, which a build during the race leaves alone.
        shutil.copy(arguments.jar or package_jar(), jar)
    for name in plan.servers:
        build(SERVERS[name].project, jar)

    costs = {} if arguments.no_host_costs or arguments.wide else measure_host_costs(plan)
    results = race(plan)
    report(results, goals, costs)
    if "graft-features" in plan.servers and not arguments.no_host_costs:
        table(("Done once", "Seconds"), ((name, f"{its:.3f}") for name, its in measure_timings(plan).items()))
    if not arguments.wide:
        (WORK / "chart.svg").write_text(chart(results))
    return int(any(its.failures for (name, _), its in results.items() if SERVERS[name].ours))


sys.exit(main())
