#!/usr/bin/env python3
"""Times builds of a fresh copy of the last commit, and prints a Markdown table.

    benches/build.py [--keep FOLDER] [STEP ...]

The steps run in the order below, and each uses what the earlier ones built. CPU time is user plus system time.
"""

import argparse
import resource
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# The edit changes a number inside one function, as a real one might.
EDITED_FILE, EDITED_TEXT = "src/plot/scale.rs", "centre * 2.0"


@dataclass(frozen=True)
class Step:
    command: str
    after_edit: bool = False


STEPS = {
    "release": Step("cargo build --release --timings"),
    "test-build": Step("cargo test --no-run --timings"),
    "test-run": Step("cargo test"),
    "edit-check": Step("cargo check", after_edit=True),
    "edit-run": Step("cargo build", after_edit=True),
    "edit-test": Step("cargo test --lib --no-run", after_edit=True),
    "edit-release": Step("cargo build --release", after_edit=True),
}


def run(command: str, folder: Path) -> None:
    done = subprocess.run(command.split(), cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode:
        raise SystemExit(f"{done.stdout}{done.stderr}\n`{command}` failed")


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def edit(folder: Path) -> None:
    path = folder / EDITED_FILE
    source = path.read_text(encoding="utf-8")
    if EDITED_TEXT not in source:
        raise SystemExit(f"{EDITED_FILE} no longer holds {EDITED_TEXT!r}")
    path.write_text(source.replace(EDITED_TEXT, EDITED_TEXT + "1", 1), encoding="utf-8")


def measure(step: Step, folder: Path) -> tuple[float, float]:
    """The CPU time and the elapsed time, in seconds."""
    if step.after_edit:
        run(step.command, folder)
        edit(folder)
    cpu, began = cpu_seconds(), time.perf_counter()
    run(step.command, folder)
    return cpu_seconds() - cpu, time.perf_counter() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("steps", nargs="*", help=", ".join(STEPS))
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="build in this new folder, and leave it there")
    options = parser.parse_args()
    if unknown := set(options.steps) - set(STEPS):
        parser.error(f"no such step: {', '.join(sorted(unknown))}")
    with tempfile.TemporaryDirectory() as temporary:
        folder = options.keep or Path(temporary)
        subprocess.run(["git", "clone", "--quiet", ROOT, folder], check=True)
        run("cargo fetch --locked", folder)
        print("| Step | Command | CPU | Elapsed |\n|---|---|--:|--:|")
        for name, step in STEPS.items():
            if name in (options.steps or STEPS):
                cpu, elapsed = measure(step, folder)
                print(f"| `{name}` | `{step.command}` | {cpu:.0f} s | {elapsed:.0f} s |", flush=True)


if __name__ == "__main__":
    main()
