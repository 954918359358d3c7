"""Times what happens once and not at a rate: a file's way up and down, the agent's start, and a reload."""

import json
import statistics
import time
from collections.abc import Callable, Iterator
from urllib.parse import urlsplit

from .build import WORK
from .client import with_new_id
from .http_driver import connect, handshake, post
from .process import Process
from .rounds import Plan
from .workloads import ID, Json, call, text_of

TOOL_FILE = WORK / "mcp.yaml"
PAGE = "/orders?count=1"
Timing = tuple[str, float]


def ask(process: Process, params: Json) -> Json:
    request = json.dumps({"jsonrpc": "2.0", "id": ID, "method": "tools/call", "params": params})
    reply: Json = json.loads(post(process, handshake(process), with_new_id(request))[1])
    return reply


def transfer(process: Process, method: str, url: str, body: bytes | None = None) -> int:
    """How many bytes the answer has."""
    connection = connect(process)
    connection.request(method, urlsplit(url)._replace(scheme="", netloc="").geturl(), body)
    response = connection.getresponse()
    if response.status >= 300:
        raise SystemExit(f"{method} got status {response.status}: see {process.log}")
    return sum(map(len, iter(lambda: response.read(1 << 20), b"")))


def download(process: Process, megabytes: int) -> bool:
    link = ask(process, call("export", megabytes=megabytes))["result"]["content"][0]
    return transfer(process, "GET", link["_meta"]["io.github.mcpgraft/url"]) == megabytes * 10**6


def upload(process: Process, megabytes: int) -> bool:
    place = text_of(ask(process, call("create_upload")))
    transfer(process, "PUT", place["url"], bytes(megabytes * 10**6))
    return bool(text_of(ask(process, call("measure", file=place["id"]))) == megabytes * 10**6)


def seconds_for(step: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    if not step(*arguments):
        raise SystemExit("A timed step gave a wrong result.")
    return time.perf_counter() - start


def files(plan: Plan, server: str) -> Iterator[Timing]:
    for move in (download, upload):
        with plan.launch(server) as process:
            move(process, 10)
            for megabytes in (10, 100):
                yield f"{move.__name__} of {megabytes} MB, {server}", seconds_for(move, process, megabytes)


def write_tools(count: int, stem: str) -> None:
    tool = "{bean: bench.Tools, method: find, read-only: true, description: Look up one order}"
    lines = [f"  {stem}_{index}: {tool}\n" for index in range(count)]
    TOOL_FILE.write_text("".join(["version: 1\nallow-anonymous: true\ntools:\n", *lines]))


def await_tool(process: Process, name: str) -> bool:
    for _ in range(2000):
        if "result" in ask(process, call(name, orderNo="1")):
            return True
        time.sleep(0.01)
    return False


def agent(plan: Plan) -> Iterator[Timing]:
    with plan.launch("graft-features", main="bench.Shop") as bare:
        yield "first page, without the agent", seconds_for(transfer, bare, "GET", PAGE)
    for count in (100, 1000):
        write_tools(count, "old")
        start = time.perf_counter()
        with plan.launch("graft-features", f"-javaagent:{plan.jar}={TOOL_FILE}", main="bench.Shop") as shop:
            transfer(shop, "GET", PAGE)
            seconds_for(await_tool, shop, "old_0")
            yield f"first page and call, with the agent and {count} tools", time.perf_counter() - start
            write_tools(count, "new")
            yield f"from saving {count} changed tools to a call", seconds_for(await_tool, shop, "new_0")


def measure_timings(plan: Plan) -> dict[str, float]:
    """Each one's median, in seconds."""
    rounds = [
        dict([*files(plan, "graft-features"), *files(plan, "graft-features-servlet"), *agent(plan)])
        for _ in range(plan.rounds)
    ]
    return {name: statistics.median(one[name] for one in rounds) for name in rounds[0]}
