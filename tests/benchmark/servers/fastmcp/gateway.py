"""FastMCP's OpenAPI gateway, in front of a process that gives one reply to everything."""

import asyncio
import os
import socket
import sys
from typing import Any

import httpx2  # type: ignore[import-not-found, unused-ignore]
from fastmcp import FastMCP  # type: ignore[import-not-found, unused-ignore]

ORDER = (
    b'{"orderNo":"20250115001","status":"SHIPPED","amount":199.90,'
    b'"receiverName":"Sample","receiverPhone":"13800000000"}'
)
REPLY = b"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s" % (
    len(ORDER),
    ORDER,
)
OPERATION = {
    "operationId": "getOrder",
    "parameters": [{"name": "orderNo", "in": "path", "required": True, "schema": {"type": "string"}}],
    "responses": {"200": {"description": "One order"}},
}
API = {
    "openapi": "3.0.3",
    "info": {"title": "Orders", "version": "1"},
    "paths": {"/orders/{orderNo}": {"get": OPERATION}},
}


class FixedReply(asyncio.Protocol):
    def connection_made(self, transport: Any) -> None:
        self.transport = transport

    def data_received(self, data: bytes) -> None:
        self.transport.write(REPLY * data.count(b"\r\n\r\n"))


async def reply_while_running(listener: socket.socket, parent: int) -> None:
    await asyncio.get_running_loop().create_server(FixedReply, sock=listener)
    while os.getppid() == parent:
        await asyncio.sleep(1)


listener, gateway = socket.create_server(("127.0.0.1", 0)), os.getpid()
if os.fork() == 0:
    asyncio.run(reply_while_running(listener, gateway))
else:
    client = httpx2.AsyncClient(base_url=f"http://127.0.0.1:{listener.getsockname()[1]}", trust_env=False)
    FastMCP.from_openapi(API, client).run(
        "http",
        host="127.0.0.1",
        port=int(sys.argv[1]),
        json_response=True,
        log_level="warning",
        show_banner=False,
    )
