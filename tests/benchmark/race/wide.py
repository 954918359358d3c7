"""The wide mode: other features beside the peers that have them, ten times the size, and audit."""

from dataclasses import replace

from . import features
from .targets import against, in_proportion
from .workloads import (
    MODERN,
    Json,
    Workload,
    call,
    many_orders_in,
    many_orders_out,
    modern,
    one_order,
    orders,
    returns,
    text_of,
)

# Quarkus and rmcp are the fastest peers on the main workloads.
BOTH = ("graft-wide", "quarkus", "rmcp")
JAVA = ("graft-wide", "quarkus")
SECURED = ("graft-jwt", "quarkus-jwt")
OURS = ("graft-wide",)


def customer(index: int) -> Json:
    address = {"city": "上海市", "street": f"示例路{index}号", "postcode": "200000"}
    texts = "name nickname email phone company department position industry channel locale currency remark"
    return {
        **dict.fromkeys(texts.split(), f"示例客户 sample {index}"),
        **dict.fromkeys(("createdBy", "updatedBy"), "admin"),
        **dict.fromkeys(("id", "age", "points", "orderCount", "returnCount", "version", "visits"), index),
        **dict.fromkeys(("active", "subscribed", "verified"), True),
        **dict.fromkeys(("balance", "creditLimit", "totalSpent", "discount", "rating"), 1000.25),
        **dict.fromkeys(("birthday", "memberSince"), "1990-01-01"),
        **dict.fromkeys(("lastLogin", "lastOrder"), "2025-01-15T09:30:15"),
        **dict.fromkeys(("createdAt", "updatedAt"), "2025-01-15T09:30:15.000+08:00"),
        **dict.fromkeys(("billing", "shipping"), address),
        "level": "GOLD",
        "tags": ["新客", "华东", "priority"],
        "recentOrders": orders(2),
    }


def holds_customers(reply: Json) -> bool:
    rows = text_of(reply)
    return len(rows) == 40 and all(row.keys() == customer(0).keys() for row in rows)


def holds_report(reply: Json) -> bool:
    """mcp-graft checks a declared envelope and sends its data; others send it whole."""
    report = text_of(reply)
    rows = report["data"] if isinstance(report, dict) else report
    last = {"region": "region-499", "day": "2025-01-15", "orders": 499, "revenue": 1004.99}
    return len(rows) == 500 and rows[-1] == last


def holds_structured_order(reply: Json) -> bool:
    order = reply["result"]["structuredContent"]
    return bool(order == text_of(reply) and order | {"amount": float(order["amount"])} == orders(1)[0])


def progress(name: str, servers: tuple[str, ...], steps: int) -> Workload:
    params = call("countUp", steps=steps) | {"_meta": {"progressToken": "p"}}
    return Workload(
        name,
        servers,
        8,
        params,
        "counted",
        lambda reply: reply["result"]["content"][0]["text"] == "counted",
        progress_notices=steps,
    )


def catalogue(name: str, servers: tuple[str, ...], size: int) -> Workload:
    def shows_only_open_tools(reply: Json) -> bool:
        names = {tool["name"] for tool in reply["result"]["tools"] if "_" in tool["name"]}
        return names == {f"open_{index}" for index in range(0, size, 2)}

    return Workload(name, servers, 8, {}, f"open_{size - 2}", shows_only_open_tools, "tools/list")


BESIDE_PEERS = (
    Workload("entities-out", JAVA, 8, call("listCustomers", count=40), "示例路39号", holds_customers),
    Workload(
        "entities-in",
        JAVA,
        8,
        call("importCustomers", customers=[customer(index) for index in range(40)]),
        '"40010.00"',
        returns(40010),
    ),
    Workload("maps", JAVA, 8, call("salesReport", count=500), "region-499", holds_report),
    one_order("proxied", JAVA, 32, "proxiedOrder"),
    replace(one_order("structured", BOTH, 32, "structuredOrder"), check=holds_structured_order),
    modern(one_order(MODERN, ("graft-wide", "rmcp"), 32)),
    replace(one_order("sse", JAVA, 32), sse=True),
    progress("progress", JAVA, 10),
    Workload(
        "resource",
        BOTH,
        2,
        {"uri": "bench://manual"},
        "line.",
        lambda reply: len(reply["result"]["contents"][0]["text"]) == 5_000_000,
        "resources/read",
    ),
    catalogue("catalogue", SECURED, 1000),
    Workload(
        "bad-arguments",
        BOTH,
        32,
        call("listOrders", count="many"),
        '"isError":true',
        lambda reply: bool(reply["result"]["isError"]),
    ),
    replace(
        one_order("bad-token", SECURED, 32),
        headers={"Authorization": "Bearer not-a-token"},
        status=401,
        marker="",
        check=lambda _: True,
    ),
    one_order("jwt", SECURED, 32),
    one_order("connections", BOTH, 1000),
    one_order("blocking", BOTH, 100, "slowOrder"),
)
WORKLOADS = (
    *BESIDE_PEERS,
    one_order("small", ("graft-wide", "graft-audited", "graft-shared"), 32),
    one_order("single", ("graft-wide", "graft-shared"), 1),
    many_orders_out("result", OURS, 500),
    many_orders_out("result-x10", OURS, 5000),
    many_orders_in("arguments", OURS, 500),
    many_orders_in("arguments-x10", OURS, 5000),
    progress("progress-x10", OURS, 100),
    catalogue("catalogue-x10", ("graft-jwt-x10",), 10_000),
    *features.WORKLOADS,
)

TARGETS = (
    *(against(its.servers[0], its.name, 1, *its.servers[1:]) for its in BESIDE_PEERS),
    *(in_proportion("graft-wide", name) for name in ("result", "arguments", "progress")),
    in_proportion("graft-jwt", "catalogue", "graft-jwt-x10"),
    against("graft-audited", "small", 0.85, "graft-wide"),
    *features.TARGETS,
)
