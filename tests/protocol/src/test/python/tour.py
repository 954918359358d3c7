"""Tours the test shop with the official Python SDK, and prints what it saw.

Arguments: the SDK's connection mode, then a URL or a command.
"""

import asyncio
import json
import sys
import traceback

from mcp import Client, StdioServerParameters, types
from mcp.client.sse import sse_client


async def fill_form(_context, _params):
    return types.ElicitResult(action="accept", content={"reason": "DAMAGED", "quantity": 2})


def as_sent(model):
    return model.model_dump(mode="json", by_alias=True, exclude_none=True)


def server(target, *args):
    if not target.startswith("http://"):
        return StdioServerParameters(command=target, args=list(args))
    return sse_client(target, timeout=100) if target.endswith("/sse") else target


async def count_tools(client):
    page = await client.list_tools()
    count = len(page.tools)
    while page.next_cursor:
        page = await client.list_tools(cursor=page.next_cursor)
        count += len(page.tools)
    return count


async def visit(client):
    reply = types.PromptReference(type="ref/prompt", name="reply")
    tones = await client.complete(reply, {"name": "tone", "value": "f"})
    prompt = await client.get_prompt("reply", {"orderNo": "A1", "tone": "FORMAL"})
    return {
        "revision": client.protocol_version,
        "tools": await count_tools(client),
        "refund": as_sent(await client.call_tool("refund", {"orderNo": "A1"})),
        "chart": as_sent(await client.call_tool("chart")),
        "recount": as_sent(await client.call_tool("recount")),
        "resource": as_sent(await client.read_resource("orders://A1")),
        "prompt": as_sent(prompt),
        "completion": tones.completion.values,
    }


async def tour(mode, *target):
    seen = None
    try:
        async with Client(server(*target), mode=mode, elicitation_callback=fill_form) as client:
            seen = await visit(client)
    except Exception:
        # On leaving, the SDK closes its stream before it stops its reader, and a ping may come in between.
        if seen is None or "BrokenResourceError" not in traceback.format_exc():
            raise
    return seen


print(json.dumps(asyncio.run(tour(*sys.argv[1:]))))
