"""Writes the conformance cases out as ledgers.

Usage: python unpack.py OUTPUT_DIRECTORY
"""

import json
import sys
import warnings
import zipfile
from pathlib import Path
from typing import Any

_PUBLISHED = json.loads(Path(__file__).with_name("cases.json").read_bytes())
BASE: dict[str, str] = _PUBLISHED["base"]
CASES: list[dict[str, Any]] = _PUBLISHED["cases"]


def unpack_case(case: dict[str, Any], output_path: Path) -> Path:
    """Writes `case` at `output_path`, and returns its directory or .deed file."""
    files = dict(BASE)
    for name, parts in case["files"].items():
        lines = files.pop(name, "").splitlines(keepends=True)
        if parts is not None:
            files[name] = "".join(lines[part] if isinstance(part, int) else part for part in parts)
    if "deed" in case:
        deed = output_path.with_suffix(".deed")
        # One case repeats a member, which zipfile warns of.
        with zipfile.ZipFile(deed, "w") as archive, warnings.catch_warnings():
            warnings.simplefilter("ignore")
            for name in case["deed"]:
                archive.writestr(name, files[name])
        return deed
    for name, text in files.items():
        (output_path / name).parent.mkdir(parents=True, exist_ok=True)
        (output_path / name).write_bytes(text.encode())
    return output_path


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    for index, case in enumerate(CASES):
        path = unpack_case(case, Path(sys.argv[1], f"{index:03}"))
        print(path, case["answer"], json.dumps(case["entry"]), case["name"], sep="\t")
