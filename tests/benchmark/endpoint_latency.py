"""Compares an endpoint tool's latency with that of the same request over plain HTTP, on a running application.

The two take turns on one connection each. To leave out the loading of the user, have the server keep it.
"""

import argparse
import http.client
import json
import statistics
import time

TARGET = 1.15

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--port", type=int, required=True, help="of the application, on loopback")
parser.add_argument("--mcp", default="/mcp", help="default /mcp")
parser.add_argument("--key", required=True)
parser.add_argument("--tool", required=True, help="which needs no arguments")
parser.add_argument("--path", required=True, help="of the same endpoint")
parser.add_argument(
    "--authorization", required=True, help="the header by which the application knows that user"
)
parser.add_argument(
    "--calls", type=int, default=3000, help="measured, after as many to warm up (default 3000)"
)
given = parser.parse_args()
call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": given.tool, "arguments": {}}}
mcp_headers = {
    "X-API-Key": given.key,
    "Content-Type": "application/json",
    "Accept": "application/json, text/event-stream",
}
over_mcp, plain = (http.client.HTTPConnection("127.0.0.1", given.port, timeout=60) for _ in range(2))


def timed(is_tool: bool) -> float:
    start = time.perf_counter()
    if is_tool:
        over_mcp.request("POST", given.mcp, json.dumps(call).encode(), mcp_headers)
    else:
        plain.request("GET", given.path, headers={"Authorization": given.authorization})
    response = (over_mcp if is_tool else plain).getresponse()
    body = response.read()
    seconds = time.perf_counter() - start
    if response.status != 200 or (is_tool and json.loads(body)["result"]["isError"]):
        raise SystemExit(f"A call failed: {response.status} {body[:300].decode(errors='replace')}")
    return seconds * 1000


pairs = [(timed(True), timed(False)) for _ in range(2 * given.calls)][given.calls :]
tool, own = map(statistics.median, zip(*pairs))
verdict = "met" if tool <= TARGET * own else "MISSED"
print(f"tool {tool:.3f} ms, plain HTTP {own:.3f} ms, ratio {tool / own:.2f}; at most {TARGET}: {verdict}")
