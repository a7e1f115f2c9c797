#!/usr/bin/env python3
"""Fits NIST's Statistical Reference Datasets by least squares, and prints the correct digits as a Markdown table.

    cargo build --release
    benches/nist.py [--bin PATH] FOLDER

FOLDER holds the .dat files of the linear and nonlinear regression sets, as they come from
https://www.itl.nist.gov/div898/strd/. A set's figure is the log relative error of its worst parameter,
-log10(|found - certified| / |certified|). A nonlinear set is fitted from each of its two starts.
"""

import argparse
import json
import math
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

# NIST certifies so many digits, and so no more can be counted.
LINEAR_DIGITS = 15
NONLINEAR_DIGITS = 11


@dataclass
class Problem:
    csv: str
    models: list[str]
    """One for a linear set; one for each start of a nonlinear one."""
    certified: list[float]
    is_linear: bool


def read(path: Path) -> Problem | None:
    """None for a set whose model is not y = f(x) + e."""
    text = path.read_text()
    first, last = map(int, re.search(r"Data\s+\(lines\s+(\d+)\s+to\s+(\d+)\)", text).groups())
    rows = [line.split() for line in text.splitlines()[first - 1 : last]]
    inputs = ["x"] if len(rows[0]) == 2 else [f"x{k}" for k in range(1, len(rows[0]))]
    csv = "".join(",".join(row[1:] + row[:1]) + "\n" for row in [["y", *inputs], *rows])

    if weights := re.findall(r"^\s*B(\d+)\s+(\S+)\s+\S+\s*$", text, re.MULTILINE):
        degree = len(weights) - 1 if len(inputs) == 1 else 1
        has_intercept = weights[0][0] == "0"
        model = f"poly({degree})" if has_intercept else "mean(0) + linear(origin=0)"
        return Problem(csv, [model], [float(value) for _, value in weights], is_linear=True)

    equation = re.search(r"^\s*y\s*=(.*?)\+\s*e\s*$", text, re.MULTILINE | re.DOTALL)
    if equation is None:
        return None
    formula = " ".join(equation[1].split())
    for fortran, ours in [("**", "^"), ("[", "("), ("]", ")"), ("arctan", "atan")]:
        formula = formula.replace(fortran, ours)
    parameters = re.findall(r"^\s*b(\d+)\s*=\s*(\S+)\s+(\S+)\s+(\S+)", text, re.MULTILINE)
    starts = [", ".join(f"b{row[0]}~{row[column]}" for row in parameters) for column in (1, 2)]
    models = [f"mean({formula}, {start})" for start in starts]
    return Problem(csv, models, [float(row[3]) for row in parameters], is_linear=False)


def correct_digits(binary: str, problem: Problem, model: str) -> float:
    inputs = problem.csv.partition(",y\n")[0]
    call = [binary, "fit", "-", "-x", inputs, "-y", "y", "-m", model, "--method", "ls", "--json"]
    done = subprocess.run(call, input=problem.csv, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{model}: {done.stderr}")
    report = json.loads(done.stdout)
    if problem.is_linear:
        found = [weight["value"] for weight in report["coefficients"]]
    else:
        by_name = {parameter["name"]: parameter["value"] for parameter in report["parameters"]}
        found = [by_name[f"mean.b{k + 1}"] for k in range(len(problem.certified))]
    worst = max(abs(value / certified - 1) for value, certified in zip(found, problem.certified, strict=True))
    most = LINEAR_DIGITS if problem.is_linear else NONLINEAR_DIGITS
    return -math.log10(max(worst, 10.0**-most))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--bin", default="target/release/krige")
    parser.add_argument("folder", type=Path)
    options = parser.parse_args()
    print("| Set | Correct digits |\n|---|--:|")
    for path in sorted(options.folder.glob("*.dat")):
        if problem := read(path):
            digits = [correct_digits(options.bin, problem, model) for model in problem.models]
            print(f"| {path.stem} | {', '.join(f'{count:.1f}' for count in digits)} |")
        else:
            print(f"{path.stem} is passed over: its model is not of y", file=sys.stderr)


if __name__ == "__main__":
    main()
