"""Workloads for the host's mapper, endpoints, search and queries: on each mount, and at ten times the size."""

from .targets import against, in_proportion
from .workloads import Json, Workload, call, orders, returns, text_of

MOUNTS = ("graft-features", "graft-features-servlet", "graft-features-stdio")
LISTENER, TOMCAT = MOUNTS[:1], MOUNTS[1:2]


def invoices(count: int) -> list[Json]:
    return [
        {
            "invoiceNo": f"INV{index}",
            "payer": "Sample Trading",
            "lines": index % 7,
            "cents": f"{(1000 + index) / 100:.2f}",
        }
        for index in range(count)
    ]


def mapped_out(name: str, servers: tuple[str, ...], count: int) -> Workload:
    params = call("listInvoices", count=count)
    return Workload(name, servers, 8, params, f"INV{count - 1}", returns(invoices(count)))


def mapped_in(name: str, servers: tuple[str, ...], count: int) -> Workload:
    total = sum(range(1000, 1000 + count))
    params = call("importInvoices", invoices=invoices(count))
    return Workload(name, servers, 8, params, f'"{total}"', returns(total))


def endpoint(name: str, count: int) -> Workload:
    expected = orders(count)
    params = call("ordersPage", count=str(count))
    return Workload(name, TOMCAT, 8, params, expected[-1]["orderNo"], returns(expected))


def search(name: str, servers: tuple[str, ...]) -> Workload:
    def finds_refunds(reply: Json) -> bool:
        return [tool["name"].rpartition("_")[0] for tool in text_of(reply)] == ["export_refund"] * 5

    return Workload(
        name, servers, 8, call("search_tools", query="export refunds"), '"text":"[{', finds_refunds
    )


def query(name: str, servers: tuple[str, ...], count: int) -> Workload:
    cents = sum(range(19990, 19990 + count))
    question = {"arguments": {"count": count}, "aggregate": [{"function": "sum", "field": "amount"}]}
    params = {"name": "query", "arguments": {"tool": "listOrders", "groupBy": ["status"], **question}}
    return Workload(
        name, servers, 8, params, f"{cents / 100:.2f}", lambda reply: text_of(reply)["groups"] == 1
    )


WORKLOADS = (
    mapped_out("mapped-out", (*MOUNTS, "quarkus"), 500),
    mapped_out("mapped-out-x10", LISTENER, 5000),
    mapped_in("mapped-in", (*MOUNTS, "quarkus"), 500),
    mapped_in("mapped-in-x10", LISTENER, 5000),
    endpoint("endpoint-list", 500),
    endpoint("endpoint-list-x10", 5000),
    search("search", MOUNTS),
    search("search-x10", ("graft-features-x10",)),
    query("query", MOUNTS, 500),
    query("query-x10", LISTENER, 5000),
)
TARGETS = (
    against(*LISTENER, "mapped-out", 1, "quarkus"),
    against(*LISTENER, "mapped-in", 1, "quarkus"),
    *(in_proportion(*LISTENER, name) for name in ("mapped-out", "mapped-in", "query")),
    in_proportion(*TOMCAT, "endpoint-list"),
    in_proportion(*LISTENER, "search", "graft-features-x10"),
)
