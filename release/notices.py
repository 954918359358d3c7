"""Prints THIRD-PARTY-NOTICES: the licences of the crates that are linked into the jar's libraries.

Usage: python3 release/notices.py > THIRD-PARTY-NOTICES
"""

import json
import re
import subprocess
import textwrap
from collections import defaultdict
from pathlib import Path

from sbom import crates

PREAMBLE = """\
The native library links the Rust standard library (Apache-2.0) and the crates below.
Where a crate offers the Apache License 2.0 as a choice, it is used under that licence,
whose text is in LICENSE. NOTICE covers the Java libraries.
"""
APACHE = "Apache License 2.0: see LICENSE."


def texts(licence: str, folder: Path) -> list[str]:
    """What must travel with a crate's code."""
    apache = "Apache-2.0" in re.split(r" OR |/", licence) and " AND " not in licence
    wanted = re.compile("notice" if apache else "notice|licen[cs]e|copying", re.IGNORECASE)
    files = [path for path in sorted(folder.iterdir()) if path.is_file() and wanted.match(path.name)]
    found = [APACHE if "APACHE" in path.name.upper() else path.read_text("utf-8").strip() for path in files]
    if apache:
        return [APACHE, *found]
    return found or [f"Licensed under {licence}. The crate ships no licence text."]


def main() -> None:
    linked = {(crate["name"], crate["version"]) for crate in crates()}
    metadata = subprocess.check_output("cargo metadata --quiet --locked --format-version 1".split())
    users: dict[str, set[str]] = defaultdict(set)
    for package in json.loads(metadata)["packages"]:
        if (package["name"], package["version"]) in linked:
            for text in texts(package["license"], Path(package["manifest_path"]).parent):
                users[text].add(package["name"])
    print(PREAMBLE, end="")
    for names, text in sorted((sorted(names), text) for text, names in users.items()):
        print("", "=" * 79, textwrap.fill(", ".join(names), 79, break_on_hyphens=False), "", text, sep="\n")


if __name__ == "__main__":
    main()
