"""Prints the figures, and each target's verdict, as Markdown."""

from collections.abc import Iterable, Iterator

from .host_costs import IDLE_SECONDS, HostCosts
from .rounds import Figures
from .servers import SERVERS
from .targets import HEAP_SHARE, JAVA_PEERS, NATIVE_MEGABYTES, Entry, Measure, Target

Row = tuple[str, ...]


def table(head: Row, rows: Iterable[Row]) -> None:
    if body := list(rows):
        widths = [max(map(len, column)) for column in zip(head, *body)]
        print()
        for row in (head, tuple("-" * width for width in widths), *body):
            print("| " + " | ".join(cell.ljust(width) for cell, width in zip(row, widths)) + " |")


def verdict(met: bool) -> str:
    return "met" if met else "MISSED"


def figure_rows(results: dict[Entry, Figures]) -> Iterator[Row]:
    for (server, workload), its in results.items():
        heap = f"{its.heap_bytes / 1000:,.2f}" if SERVERS[server].jdk else ""
        latencies = (f"{micros:,.0f}" if micros else "" for micros in (its.p50_micros, its.p99_micros))
        yield (
            workload,
            server,
            f"{its.calls_a_second:,.0f}",
            f"{its.cpu_micros:,.1f}",
            *latencies,
            heap,
            str(its.failures),
        )


def merit(figures: Figures, measure: Measure) -> float:
    """More is better."""
    if measure == "rate":
        return figures.calls_a_second
    return 1 / (figures.cpu_micros if measure == "CPU" else figures.p99_micros)


def target_rows(results: dict[Entry, Figures], targets: Iterable[Target]) -> Iterator[Row]:
    for target in targets:
        raced = [rival for rival in target.rivals if rival in results and results[rival].calls_a_second]
        if target.entry in results and raced:
            best, rival = max((merit(results[rival], target.measure), rival) for rival in raced)
            ratio = merit(results[target.entry], target.measure) / best
            note = "" if len(raced) == len(target.rivals) else ", of the rivals that ran"
            yield (
                " ".join(target.entry),
                " ".join(rival),
                target.measure,
                f"{ratio:.3g}",
                f"{target.factor:.3g}",
                verdict(ratio >= target.factor) + note,
            )


def host_rows(results: dict[Entry, Figures], costs: dict[str, HostCosts]) -> Iterator[Row]:
    heaps = [results[peer, "small"].heap_bytes for peer in JAVA_PEERS if (peer, "small") in results]
    if heaps and ("graft", "small") in results:
        heap, limit = results["graft", "small"].heap_bytes, min(heaps) * HEAP_SHARE
        yield ("Heap per small call, bytes", f"{heap:,.0f}", f"{limit:,.0f}", verdict(heap <= limit))
    if ours := costs.get("graft"):
        if starts := [costs[peer].first_answer_seconds for peer in JAVA_PEERS if peer in costs]:
            start = ours.first_answer_seconds
            yield ("First answer, s", f"{start:.2f}", f"{min(starts):.2f}", verdict(start < min(starts)))
        yield (
            f"Wake-ups in {IDLE_SECONDS} idle seconds",
            str(ours.idle_wake_ups),
            "0",
            verdict(not ours.idle_wake_ups),
        )
        if (memory := ours.native_megabytes) is not None:
            yield (
                "Memory beyond an empty JVM, MB",
                f"{memory:.1f}",
                str(NATIVE_MEGABYTES),
                verdict(memory < NATIVE_MEGABYTES),
            )


def report(results: dict[Entry, Figures], targets: Iterable[Target], costs: dict[str, HostCosts]) -> None:
    table(
        ("Workload", "Server", "Calls/s", "CPU µs", "p50 µs", "p99 µs", "Heap KB", "Failed"),
        figure_rows(results),
    )
    table(
        ("Server", "First answer, s"),
        ((name, f"{its.first_answer_seconds:.2f}") for name, its in costs.items()),
    )
    table(("Ours", "Best rival", "By", "Ratio", "Target", ""), target_rows(results, targets))
    table(("Cost to the host", "Ours", "Limit", ""), host_rows(results, costs))
