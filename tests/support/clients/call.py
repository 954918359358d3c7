"""Lists a server's tools and calls one, with the official Python SDK. The job is standard input."""

import asyncio
import json
import sys
from typing import Any
from urllib.parse import urlsplit

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.sse import sse_client
from mcp.client.streamable_http import streamable_http_client
from pydantic import BaseModel


def connect(job: dict[str, Any]) -> Client:
    if "command" in job:
        return Client(StdioServerParameters(command=job["command"][0], args=job["command"][1:]))
    if urlsplit(job["url"]).path.endswith("/sse"):
        return Client(sse_client(job["url"], headers=job["headers"], timeout=60))
    http = httpx2.AsyncClient(headers=job["headers"], timeout=60)
    return Client(streamable_http_client(job["url"], http_client=http))


def as_sent(model: BaseModel) -> dict[str, Any]:
    return model.model_dump(mode="json", by_alias=True, exclude_none=True)


async def run(job: dict[str, Any]) -> dict[str, Any]:
    async with connect(job) as client:
        return {
            "tools": as_sent(await client.list_tools())["tools"],
            "result": as_sent(await client.call_tool(job["tool"], job["arguments"])),
            "revision": client.protocol_version,
        }


print(json.dumps(asyncio.run(run(json.load(sys.stdin.buffer)))))
