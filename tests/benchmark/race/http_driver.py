"""Loads a server over Streamable HTTP, with wrk."""

import http.client
import subprocess
import time

from .build import BENCHMARK, WORK
from .client import FIRST_IDS, INITIALIZE, INITIALIZED, REVISION, Load, verify, with_new_id
from .process import Process
from .servers import BARE_SERVLET
from .workloads import Workload

Headers = dict[str, str]


def connect(process: Process) -> http.client.HTTPConnection:
    """Waits for a server that is still starting."""
    deadline = time.monotonic() + 120
    while process.child.poll() is None and time.monotonic() < deadline:
        connection = http.client.HTTPConnection("127.0.0.1", process.port, timeout=60)
        try:
            connection.connect()
            return connection
        except ConnectionRefusedError:
            time.sleep(0.005)
    raise SystemExit(f"{process.server.name} did not start: see {process.log}")


def post(process: Process, headers: Headers, body: str) -> tuple[http.client.HTTPResponse, bytes]:
    connection = connect(process)
    connection.request("POST", "/mcp", body.encode(), headers)
    response = connection.getresponse()
    content = response.read()
    connection.close()
    return response, content


def client_headers(process: Process) -> Headers:
    headers = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
    if process.server.credential:
        headers["Authorization"] = f"Bearer {process.server.credential()}"
    return headers


def handshake(process: Process) -> Headers:
    """The headers of a client that has initialized: it keeps a session id if it is given one."""
    headers = client_headers(process)
    if process.server.project != BARE_SERVLET:
        response, _ = post(process, headers, INITIALIZE)
        if session := response.getheader("Mcp-Session-Id"):
            headers["Mcp-Session-Id"] = session
        post(process, headers, INITIALIZED)
    return headers | {"MCP-Protocol-Version": REVISION}


def raw_request(process: Process, path: str, headers: Headers, body: str) -> bytes:
    headers = {"Host": f"127.0.0.1:{process.port}", **headers, "Content-Length": str(len(body.encode()))}
    head = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
    return f"POST {path} HTTP/1.1\r\n{head}\r\n{body}".encode()


class HttpDriver:
    def __init__(self, process: Process, workload: Workload) -> None:
        sessionless = "MCP-Protocol-Version" in workload.headers
        headers = (client_headers(process) if sessionless else handshake(process)) | workload.headers
        body = workload.body()
        response, raw = post(process, headers, with_new_id(body))
        verify(process, workload, raw, response.status)
        self.workload = workload
        self.url = f"http://127.0.0.1:{process.port}"
        self.request = WORK / f"{process.server.name}-{workload.name}.request"
        self.request.write_bytes(raw_request(process, "/mcp", headers, body))
        # wrk shares the cores, so it looks only where the marker was.
        self.search_from = max(1, raw.rindex(workload.marker.encode()) - 200)

    def run(self, seconds: int) -> Load:
        workload = self.workload
        wrk = ["wrk", "-t1", f"-c{workload.connections}", f"-d{seconds}s", "--timeout=10s"]
        script = (self.request, next(FIRST_IDS), workload.status, workload.marker, self.search_from)
        output = subprocess.check_output(
            [*wrk, f"-s{BENCHMARK / 'load.lua'}", self.url, "--", *map(str, script)]
        )
        result = output.decode(errors="replace").partition("RESULT ")[2]
        calls, failures, micros, p50, p99, example = result.split(" ", 5)
        return Load(int(calls), int(failures), int(micros) / 1e6, int(p50), int(p99), example.strip())
