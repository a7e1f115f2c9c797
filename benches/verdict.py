#!/usr/bin/env python3
"""How often the verdict fires on simulated data: falsely where the model is right, and rightly where it is not.

usage: verdict.py [--bin PATH] [--sets N] [--only TEXT]      needs numpy
"""

import argparse
import json
import subprocess
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

Curve = Callable[[np.ndarray], np.ndarray | float]
VERDICT = {"leftover_structure", "changing_scatter", "outliers", "narrow_bands"}


@dataclass
class Design:
    """x runs from 0 to 1. Rows are written in the order of y, which is the worst for those that share an x."""

    name: str
    curve: Curve
    noise: Curve
    step: float = 1e-9
    rows: int = 200
    sites: int | None = None
    flags: str = "-m linear"
    fault: str | None = None

    def lines(self, seed: int) -> str:
        random = np.random.default_rng(seed)
        x = np.resize(np.linspace(0, 1, self.sites or self.rows), self.rows)
        offset = random.uniform(0, self.step)
        value = 20 + offset + self.curve(x) + self.noise(x) * random.normal(size=self.rows)
        y = np.round(value / self.step) * self.step
        return "".join(f"{seed},{x[row]},{y[row]:.12g}\n" for row in np.argsort(y, kind="stable"))


def wave(size: float) -> Curve:
    return lambda x: size * np.sin(12 * x)


DESIGNS = [
    Design("fine readings", lambda x: x, lambda x: 0.1),
    Design("flat, noise 1 step", lambda x: 0, lambda x: 0.1, 0.1),
    Design("flat, noise 0.3 steps", lambda x: 0, lambda x: 0.03, 0.1),
    Design("the same, 20 rows", lambda x: 0, lambda x: 0.03, 0.1, rows=20),
    Design("the same, 2,000 rows", lambda x: 0, lambda x: 0.03, 0.1, rows=2000),
    Design("the same, steps of 1/16", lambda x: 0, lambda x: 0.02, 0.0625),
    Design("the same, matern32", lambda x: 0, lambda x: 0.03, 0.1, flags="-m matern32"),
    Design("the same, log y", lambda x: 0, lambda x: 0.03, 0.1, flags="-m linear --log-y"),
    Design("flat, noise 0.15 steps", lambda x: 0, lambda x: 0.015, 0.1),
    Design("rising 10 steps, noise 0.2 steps", lambda x: x, lambda x: 0.02, 0.1),
    Design("rising 10 steps, no noise", lambda x: 1.03 * x, lambda x: 0, 0.1),
    Design("rising 2 steps, noise 0.3 steps", lambda x: 0.2 * x, lambda x: 0.03, 0.1),
    Design("rising 2 steps, noise 0.1 steps", lambda x: 0.2 * x, lambda x: 0.01, 0.1),
    Design("a wave of 5 steps, noise 0.3 steps, matern52", wave(0.5), lambda x: 0.03, 0.1, flags="-m matern52"),
    Design("5 sites, fine readings", lambda x: x, lambda x: 0.1, sites=5),
    Design("20 sites, noise 0.5 steps", lambda x: x, lambda x: 0.05, 0.1, sites=20),
    Design("a missed wave of 1 sd, fine", wave(0.1), lambda x: 0.1, fault="leftover_structure"),
    Design("the same, noise 1 step", wave(0.1), lambda x: 0.1, 0.1, fault="leftover_structure"),
    Design("a missed wave of 2 sd, noise 0.3 steps", wave(0.06), lambda x: 0.03, 0.1, fault="leftover_structure"),
    Design("a missed wave of 1 sd, 8 sites", wave(0.1), lambda x: 0.1, sites=8, fault="leftover_structure"),
    Design("scatter that triples, fine", lambda x: x, lambda x: 0.1 + 0.2 * x, fault="changing_scatter"),
    Design("the same, from 0.5 steps", lambda x: x, lambda x: 0.05 + 0.1 * x, 0.1, fault="changing_scatter"),
    Design("one row 7 sd out, fine", lambda x: 0.7 * (x == 1), lambda x: 0.1, fault="outliers"),
    Design("the same, noise 0.5 steps", lambda x: 0.35 * (x == 1), lambda x: 0.05, 0.1, fault="outliers"),
    Design("noise stated at 2/3, 1 step", lambda x: x, lambda x: 0.1, 0.1, flags="-m linear+noise(0.067)", fault="narrow_bands"),
]


def findings(design: Design, program: str, sets: int) -> list[set[str]]:
    table = "set,x,y\n" + "".join(design.lines(seed) for seed in range(sets))
    call = [program, "fit", "-", "-x", "x", "-y", "y", "--by", "set", "--json", *design.flags.split()]
    printed = subprocess.run(call, input=table, capture_output=True, text=True, check=True).stdout
    return [{warning["code"] for warning in json.loads(line)["warnings"]} & VERDICT for line in printed.splitlines()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--bin", default="target/release/krige")
    parser.add_argument("--sets", type=int, default=200)
    parser.add_argument("--only", default="")
    options = parser.parse_args()
    for design in (design for design in DESIGNS if options.only in design.name):
        found = findings(design, options.bin, options.sets)
        fired = sum(design.fault in codes if design.fault else bool(codes) for codes in found)
        counts = dict(Counter(code for codes in found for code in codes))
        print(f"{design.name:48} {'found' if design.fault else 'false'} {fired / len(found):6.1%}  {counts}", flush=True)


if __name__ == "__main__":
    main()
