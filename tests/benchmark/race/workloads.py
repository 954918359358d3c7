"""What is sent, to whom, and what a right reply holds."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any

Json = dict[str, Any]

# Stands for the request's id. Ids are as wide, so that Content-Length never changes.
ID = "@" * 12
CLIENT = {"name": "benchmark", "version": "1"}
MODERN = "2026-07-28"


@dataclass(frozen=True)
class Workload:
    """`check` judges one whole reply. Under load, each reply must have `status` and hold `marker`."""

    name: str
    servers: tuple[str, ...]
    connections: int
    params: Json
    marker: str
    check: Callable[[Json], bool]
    method: str = "tools/call"
    status: int = 200
    progress_notices: int = 0
    sse: bool = False
    headers: dict[str, str] = field(default_factory=dict)

    def body(self) -> str:
        request = {"jsonrpc": "2.0", "id": ID, "method": self.method, "params": self.params}
        return json.dumps(request, ensure_ascii=False, separators=(",", ":")).replace(f'"{ID}"', ID)


def call(tool: str, **arguments: Any) -> Json:
    return {"name": tool, "arguments": arguments}


def modern(workload: Workload) -> Workload:
    """The same call in the revision that has no handshake."""
    context = {"protocolVersion": MODERN, "clientCapabilities": {}, "clientInfo": CLIENT}
    meta = {f"io.modelcontextprotocol/{key}": value for key, value in context.items()}
    headers = {
        "MCP-Protocol-Version": MODERN,
        "Mcp-Method": "tools/call",
        "Mcp-Name": workload.params["name"],
    }
    return replace(workload, params=workload.params | {"_meta": meta}, headers=headers)


def orders(count: int) -> list[Json]:
    return [
        {
            "orderNo": str(20250115001 + index),
            "status": "SHIPPED",
            "amount": (19990 + index) / 100,
            "receiverName": "Sample",
            "receiverPhone": "13800000000",
        }
        for index in range(count)
    ]


def text_of(reply: Json) -> Any:
    """The one text block of a successful call, parsed."""
    (block,) = reply["result"]["content"]
    return None if reply["result"].get("isError") else json.loads(block["text"])


def returns(expected: Any) -> Callable[[Json], bool]:
    return lambda reply: bool(text_of(reply) == expected)


def one_order(name: str, servers: tuple[str, ...], connections: int, tool: str = "getOrder") -> Workload:
    params = call(tool, orderNo="20250115001")
    return Workload(name, servers, connections, params, "13800000000", returns(orders(1)[0]))


def many_orders_out(name: str, servers: tuple[str, ...], count: int) -> Workload:
    expected = orders(count)
    return Workload(
        name, servers, 8, call("listOrders", count=count), expected[-1]["orderNo"], returns(expected)
    )


def many_orders_in(name: str, servers: tuple[str, ...], count: int) -> Workload:
    total = sum(Decimal(str(order["amount"])) for order in orders(count))
    params = call("importOrders", orders=orders(count))
    return Workload(name, servers, 8, params, f'"{total:.2f}"', returns(float(total)))


HTTP = (
    "graft",
    "graft-servlet",
    "quarkus",
    "rmcp",
    "sdk",
    "sdk-modern",
    "spring-ai",
    "solon",
    "bare-servlet",
)
MAIN = (
    one_order("small", (*HTTP, "fixed-reply"), 32),
    one_order("single", (*HTTP, "fixed-reply"), 1),
    many_orders_out("result", HTTP, 500),
    many_orders_in("arguments", HTTP, 500),
    one_order("endpoint", ("graft-endpoint", "fastmcp"), 32),
    one_order("stdio", ("graft-stdio", "sdk-stdio"), 32),
)
