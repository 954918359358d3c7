"""The servers in the race, and how each is launched."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from . import issuer, redis
from .build import Project

GRAFT = Project("graft", ("graft", "shared", "shared-tomcat"))
FEATURES = Project("graft-features", ("graft-features", "shared", "shared-jackson"))
SOLON = Project("solon", ("solon", "shared"))
SDK = Project("sdk", ("sdk", "shared", "shared-tomcat"))
SPRING_AI = Project("spring-ai", ("spring-ai", "shared"))
BARE_SERVLET = Project("bare-servlet", ("bare-servlet", "shared", "shared-tomcat"))
QUARKUS = Project("quarkus", ("quarkus", "shared", "shared-jackson"))
QUARKUS_JWT = Project("quarkus-jwt", QUARKUS.folders, (*QUARKUS.command, "-Pjwt", "-Dsecured=true"))
FASTMCP = Project("fastmcp", ("fastmcp",), ("bash", "install"))
RMCP = Project("rmcp", ("rmcp",), ("cargo", "build", "--quiet", "--release", "--locked"))


@dataclass(frozen=True)
class Server:
    """`jdk` is None for a server without a JVM, whose `main` is a program."""

    name: str
    label: str
    project: Project
    jdk: int | None
    arguments: tuple[str, ...] = ()
    main: str = "bench.Main"
    credential: Callable[[], str] | None = None
    modern_only: bool = False

    @property
    def ours(self) -> bool:
        return self.project in (GRAFT, FEATURES)

    @property
    def stdio(self) -> bool:
        return "stdio" in self.arguments

    def command(self, jar: Path, port: int, options: list[str], main: str | None) -> list[str]:
        target = self.project.home / "target"
        if self.jdk is None:
            return [str(target / "release" / self.main), str(port)]
        variable = f"JAVA{self.jdk}_HOME"
        if variable not in os.environ:
            raise SystemExit(
                f"{self.name} runs on JDK {self.jdk}: set {variable}, or leave it out with --servers"
            )
        java = [f"{os.environ[variable]}/bin/java", "-Xms512m", "-Xmx512m", "-Dfile.encoding=UTF-8"]
        java += [f"-Dport={port}", *options]
        if self.credential == issuer.token:
            java.append(f"-Dissuer={issuer.url()}")
        if "shared" in self.arguments:
            java.append(f"-Dstore={redis.url()}")
        if self.project.folders == QUARKUS.folders:
            return [*java, "-jar", str(target / "quarkus-app" / "quarkus-run.jar")]
        class_path = [target / "classes", *([jar] if self.ours else []), target / "dependency" / "*"]
        return [*java, "-cp", os.pathsep.join(map(str, class_path)), main or self.main, *self.arguments]


def wide(name: str, *arguments: str, credential: Callable[[], str] | None = None) -> Server:
    return Server(name, "mcp-graft", GRAFT, 8, arguments, main="bench.WideMain", credential=credential)


KEY = "sample-key-for-the-benchmark"
SERVERS = {
    server.name: server
    for server in (
        Server("graft", "mcp-graft", GRAFT, 8, ("listener",)),
        Server("graft-servlet", "mcp-graft in Tomcat 9", GRAFT, 8, ("servlet",)),
        Server("graft-stdio", "mcp-graft on stdio", GRAFT, 8, ("stdio",)),
        Server("graft-endpoint", "mcp-graft, an endpoint", GRAFT, 8, main="bench.EndpointMain"),
        Server("fastmcp", "FastMCP's OpenAPI gateway", FASTMCP, None, main="gateway"),
        Server("quarkus", "Quarkus MCP", QUARKUS, 25),
        Server("rmcp", "rmcp (Rust)", RMCP, None, main="rmcp-peer"),
        Server("fixed-reply", "A fixed reply, no MCP", RMCP, None, main="fixed-reply"),
        Server("sdk", "Official Java SDK", SDK, 25, ("servlet",)),
        Server("sdk-modern", "Official SDK, 2026-07-28", SDK, 25, main="bench.ModernMain", modern_only=True),
        Server("sdk-stdio", "Official Java SDK on stdio", SDK, 25, ("stdio",)),
        Server("spring-ai", "Spring AI", SPRING_AI, 25),
        Server("solon", "Solon AI", SOLON, 8),
        Server("bare-servlet", "Bare servlet, no MCP checks", BARE_SERVLET, 8),
        wide("graft-wide", "anonymous"),
        wide("graft-audited", "audited", KEY, credential=lambda: KEY),
        wide("graft-shared", "shared"),
        wide("graft-jwt", "jwt", "1000", credential=issuer.token),
        wide("graft-jwt-x10", "jwt", "10000", credential=issuer.token),
        Server("graft-features", "mcp-graft", FEATURES, 8, ("listener", "250")),
        Server("graft-features-x10", "mcp-graft", FEATURES, 8, ("listener", "2500")),
        Server("graft-features-servlet", "mcp-graft in Tomcat 9", FEATURES, 8, ("servlet", "250")),
        Server("graft-features-stdio", "mcp-graft on stdio", FEATURES, 8, ("stdio", "250")),
        Server("quarkus-jwt", "Quarkus MCP", QUARKUS_JWT, 25, credential=issuer.token),
    )
}
