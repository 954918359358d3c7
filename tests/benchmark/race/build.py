"""Builds the servers into a cache that checkouts share, again only when their sources change."""

import hashlib
import os
import shutil
import subprocess
import sys
import zipfile
from dataclasses import dataclass
from pathlib import Path

BENCHMARK = Path(__file__).resolve().parents[1]
CHECKOUT = BENCHMARK.parents[1]
SOURCES = BENCHMARK / "servers"
WORK = CHECKOUT / "target" / "benchmark"
CACHE = Path.home() / ".cache" / "mcp-graft" / "benchmark"
API_PACKAGE = Path("io/github/mcpgraft")


@dataclass(frozen=True)
class Project:
    """A folder of servers/, the folders that are copied over it, and how it is built."""

    name: str
    folders: tuple[str, ...]
    command: tuple[str, ...] = ("mvn", "-q", "-B", "package")

    @property
    def home(self) -> Path:
        return CACHE / self.name / self.folders[0]


def package_jar() -> Path:
    """Builds this checkout's jar, with the release library."""
    subprocess.run(
        ["mvn", "-q", "-B", "-pl", "java-bindings", "-DskipTests", "package"],
        cwd=CHECKOUT,
        stdout=sys.stderr,
        check=True,
    )
    return CHECKOUT / "java-bindings" / "target" / "mcp-graft.jar"


def api_checksums(jar: Path) -> list[int]:
    with zipfile.ZipFile(jar) as archive:
        return [entry.CRC for entry in archive.infolist() if Path(entry.filename).parent == API_PACKAGE]


def build(project: Project, jar: Path) -> None:
    """The jar is only compiled against: a new one needs a new build only if its API differs."""
    files = {Path("../pom.xml"): (SOURCES / "pom.xml").read_bytes()}
    for folder in project.folders:
        for path in sorted((SOURCES / folder).rglob("*")):
            if path.is_file():
                files[path.relative_to(SOURCES / folder)] = path.read_bytes()
    uses_jar = any(b"GRAFT_JAR" in content for content in files.values())
    inputs = (project, files, api_checksums(jar)) if uses_jar else (project, files)
    digest = hashlib.sha256(repr(inputs).encode()).hexdigest()
    stamp = project.home / "built"
    if stamp.exists() and stamp.read_text() == digest:
        return

    print(f"building {project.name} in {project.home}", file=sys.stderr)
    stamp.unlink(missing_ok=True)
    for stale in ("src", "target/classes", "target/dependency"):
        shutil.rmtree(project.home / stale, ignore_errors=True)
    project.home.mkdir(parents=True, exist_ok=True)
    for path, content in files.items():
        (project.home / path).parent.mkdir(parents=True, exist_ok=True)
        (project.home / path).write_bytes(content)
    environment = os.environ | {"GRAFT_JAR": str(jar)}
    subprocess.run(
        ["nice", *project.command], cwd=project.home, env=environment, stdout=sys.stderr, check=True
    )
    stamp.write_text(digest)
