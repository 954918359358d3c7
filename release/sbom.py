"""Prints a CycloneDX list of what the jar holds: the crates that are linked in, and the shaded Java libraries.

Usage: sbom.py VERSION MAVEN_DEPENDENCY_LIST
"""

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

Component = dict[str, object]


def library(purl_type: str, name: str, version: str) -> Component:
    purl = f"pkg:{purl_type}/{name}@{quote(version)}"
    return {"type": "library", "bom-ref": purl, "name": name.split("/")[-1], "version": version, "purl": purl}


def crates() -> Iterator[Component]:
    command = "cargo tree --locked -p graft-bridge -e normal,no-proc-macro --prefix none -f {p}|{l}|".split()
    for line in Path(__file__).with_name("platforms.txt").read_text().splitlines():
        command += ["--target", line.split()[1].split(".")[0]]
    tree = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    # Our own crates show a path after their version, and so do not match.
    for name, version, licence in sorted(set(re.findall(r"^(\S+) v(\S+)\|(.*)\|", tree, re.MULTILINE))):
        yield library("cargo", name, version) | {"licenses": [{"expression": licence.replace("/", " OR ")}]}


def shaded_jars(dependency_list: Path) -> Iterator[Component]:
    for group, name, version in re.findall(
        r"(\S+):(\S+):jar:(\S+):(?:compile|runtime)", dependency_list.read_text()
    ):
        yield library("maven", f"{group}/{name}", version) | {"group": group}


def main(version: str, dependency_list: str) -> None:
    bom = {
        "bomFormat": "CycloneDX",
        "specVersion": "1.5",
        "version": 1,
        "metadata": {"component": library("maven", "io.github.mcpgraft/mcp-graft", version)},
        "components": [*crates(), *shaded_jars(Path(dependency_list))],
    }
    print(json.dumps(bom, indent=2))


if __name__ == "__main__":
    main(*sys.argv[1:])
