#!/usr/bin/env python3
"""Times krige beside other programs on generated and built-in data, and prints a Markdown table.

    cargo build --release
    pip install numpy scipy pandas scikit-learn GPy matplotlib celerite2 gpboost polars
    benches/peers.py [--bin PATH] [WORKLOAD ...]

krige's time is that of its whole process: starting, reading, every restart and the report. A peer's time runs from
arrays in memory to a model fitted from one start. Each figure is the best of a few runs.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Array = NDArray[np.float64]
HELD_OUT = 1000
# The peak memory of a child counts its parent's too, so a small process stands between.
MEASURE = (
    "import resource, subprocess, sys, time;"
    "began = time.perf_counter(); subprocess.run(sys.argv[1:], check=True); took = time.perf_counter() - began;"
    "print(took, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)"
)


@dataclass
class Run:
    seconds: float
    mebibytes: float
    report: dict[str, Any]


@dataclass
class Row:
    run: Run
    peer: str = ""
    peer_seconds: float | None = None
    check: str = ""


def best_time(work: Callable[[], Any], repeats: int) -> tuple[float, Any]:
    outcomes = []
    for _ in range(repeats):
        began = time.perf_counter()
        result = work()
        outcomes.append((time.perf_counter() - began, result))
    return min(outcomes, key=lambda outcome: outcome[0])


class Bench:
    def __init__(self, binary: Path, folder: Path) -> None:
        self.binary, self.folder = binary, folder
        self.random = np.random.default_rng(0)

    def krige(self, *arguments: object, repeats: int = 3) -> Run:
        call = [sys.executable, "-c", MEASURE, str(self.binary), *map(str, arguments), "--json"]
        runs = []
        for _ in range(repeats):
            report, usage = subprocess.run(call, check=True, capture_output=True, text=True).stdout.splitlines()
            seconds, mebibytes = map(float, usage.split())
            runs.append(Run(seconds, mebibytes, json.loads(report)))
        return min(runs, key=lambda run: run.seconds)

    def write(self, *columns: Array) -> Path:
        path = self.folder / "rows.csv"
        pd.DataFrame(np.column_stack(columns)).add_prefix("c").to_csv(path, index=False, float_format="%.6f")
        return path

    def wave(self, rows: int, span: float) -> tuple[Array, Array]:
        x = np.sort(self.random.uniform(0, span, rows))
        return x, np.sin(x) + 0.5 * np.sin(0.37 * x) + self.random.normal(0, 0.2, rows)

    def surface(self, rows: int, inputs: int) -> tuple[Array, Array]:
        x = self.random.uniform(-2, 2, (rows, inputs))
        bends = np.sin(x * np.linspace(2, 0.3, inputs)).sum(axis=1)
        return x, bends + 0.5 * x[:, 0] * x[:, 1] + self.random.normal(0, 0.2, rows)

    def beside_gp_libraries(self, x: Array, y: Array) -> Row:
        import GPy
        from sklearn.gaussian_process import GaussianProcessRegressor, kernels

        run, points = self.krige("fit", self.write(x, y), "-m", "rbf"), x.reshape(len(y), -1)
        centred, inputs = y - y.mean(), points.shape[1]

        def gpy() -> float:
            model = GPy.models.GPRegression(points, centred[:, None], GPy.kern.RBF(inputs, ARD=True), noise_var=0.1)
            model.optimize()
            return float(model.log_likelihood())

        def scikit_learn() -> float:
            kernel = 1.0 * kernels.RBF(np.ones(inputs)) + kernels.WhiteKernel(0.1)
            return float(GaussianProcessRegressor(kernel).fit(points, centred).log_marginal_likelihood_value_)

        peers = {"GPy": best_time(gpy, 1), "scikit-learn": best_time(scikit_learn, 1)}
        faster = min(peers, key=lambda name: peers[name][0])
        own = run.report["log_evidence"]
        leads = ", ".join(f"{own - evidence:+.2f} on {name}" for name, (_, evidence) in peers.items())
        return Row(run, faster, peers[faster][0], f"log evidence {leads}")

    def million(self, model: str) -> Row:
        from celerite2 import GaussianProcess, terms

        tenth = self.krige("fit", self.write(*self.wave(10**5, 1000)), "-m", model)
        x, y = self.wave(10**6, 1000)
        run = self.krige("fit", self.write(x, y), "-m", model)
        term = terms.Matern32Term(sigma=1, rho=5)
        seconds, _ = best_time(lambda: GaussianProcess(term, t=x, yerr=0.2).log_likelihood(y), 5)
        return Row(run, "one celerite2 likelihood", seconds, f"{run.seconds / tenth.seconds:.1f}× a tenth of the rows")

    def beside_gpboost(self, rows: int, inputs: int) -> Row:
        """Each is fitted to the rows, and then predicts a thousand more."""
        import gpboost

        x, y = self.surface(rows + HELD_OUT, inputs)
        saved = self.folder / "fit.json"
        run = self.krige("fit", self.write(x[:rows], y[:rows]), "-m", "matern52", "--save", saved, "--force")
        call = [self.binary, "predict", saved, "--at", self.write(x[rows:]), "--json"]
        own = json.loads(subprocess.run(call, check=True, capture_output=True, text=True).stdout)["columns"]["mean"]
        level = y[:rows].mean()

        def vecchia() -> gpboost.GPModel:
            model = gpboost.GPModel(gp_coords=x[:rows], cov_function="matern_ard", cov_fct_shape=2.5, gp_approx="vecchia")
            model.fit(y=y[:rows] - level)
            return model

        seconds, model = best_time(vecchia, 1)
        theirs = model.predict(gp_coords_pred=x[rows:])["mu"] + level
        own_error, their_error = (np.sqrt(np.mean((np.array(means) - y[rows:]) ** 2)) for means in (own, theirs))
        return Row(run, "GPBoost", seconds, f"test RMSE {own_error:.3f}, GPBoost {their_error:.3f}")

    def dense_rate(self) -> Row:
        """A fit with every value fixed is a Cholesky factor and its inverse, which are 2n³/3 operations."""
        rows = 4000
        model = "matern32(length=1, sd=1) + noise(sd=0.2)"
        run = self.krige("fit", self.write(*self.wave(rows, 100)), "-m", model, "--solver", "dense")
        square = self.random.normal(size=(rows, rows))
        seconds, _ = best_time(lambda: square @ square, 3)
        share = seconds / (3 * run.seconds)
        return Row(run, "one numpy product of that size", seconds, f"{share:.0%} of its operations a second")

    def rejection(self) -> Row:
        x, y = np.array([-0.6, 0.1, 0.8]), np.array([-0.1, 0.05, 0.22])
        model = "mean(0) + poly(2, sd=1, origin=0, unit=1) + uniform(0.2)"
        run = self.krige("fit", self.write(x, y), "-m", model, repeats=9)

        def vectorised() -> int:
            curves = self.random.normal(size=(10**6, 3)) @ np.vander(x, 3).T
            return int((np.abs(curves - y) <= 0.2).all(axis=1).sum())

        seconds, accepted = best_time(vectorised, 5)
        return Row(run, "numpy", seconds, f"{run.report['accepted']} accepted, numpy {accepted}")

    def reading(self) -> Row:
        import polars

        path = self.write(self.random.normal(size=(10**6, 8)))
        seconds, _ = best_time(lambda: polars.read_csv(path).describe(), 3)
        by_pandas, _ = best_time(lambda: pd.read_csv(path).describe(), 3)
        return Row(self.krige("describe", path), "polars", seconds, f"pandas takes {by_pandas:.3g} s")

    def seasonal(self) -> Row:
        minutes = np.arange(10.0**6)
        level = np.cumsum(self.random.normal(0, 0.002, len(minutes)))
        readings = level + np.sin(2 * np.pi * minutes / 1440) + self.random.normal(0, 0.3, len(minutes))
        return self.alone(self.write(minutes, readings))

    def draws(self) -> Row:
        saved = self.folder / "fit.json"
        self.krige("fit", self.write(*self.wave(2000, 100)), "-m", "matern32", "--save", saved, "--force", repeats=1)
        return Row(self.krige("sample", saved, "--grid", "0:100:200000", "-n", 3))

    def alone(self, *arguments: object) -> Row:
        run = self.krige("fit", *arguments)
        return Row(run, check=f"{run.report['solver']} solver")


WORKLOADS: dict[str, Callable[[Bench], Row]] = {
    "rbf-2000x1": lambda bench: bench.beside_gp_libraries(*bench.wave(2000, 100)),
    "rbf-1000x8": lambda bench: bench.beside_gp_libraries(*bench.surface(1000, 8)),
    "matern32-million": lambda bench: bench.million("matern32"),
    "rbf-million": lambda bench: bench.million("rbf"),
    "matern52-10000x4": lambda bench: bench.beside_gpboost(10_000, 4),
    "matern52-100000x2": lambda bench: bench.beside_gpboost(100_000, 2),
    "dense-4000": Bench.dense_rate,
    "rejection-million": Bench.rejection,
    "describe-million": Bench.reading,
    "auto-500": lambda bench: bench.alone(bench.write(*bench.wave(500, 100))),
    "auto-4000x4": lambda bench: bench.alone(bench.write(*bench.surface(4000, 4))),
    "auto-10000x40": lambda bench: bench.alone(bench.write(*bench.surface(10_000, 40))),
    "auto-million": Bench.seasonal,
    "draws-200000": Bench.draws,
    "co2-season": lambda bench: bench.alone("@co2", "-m", "rbf + periodic * rbf"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("workloads", nargs="*", help=", ".join(WORKLOADS))
    parser.add_argument("--bin", type=Path, default=Path("target/release/krige"))
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    print("| Workload | krige | Memory | Peer | Peer's time | Check |\n|---|--:|--:|---|--:|---|")
    with tempfile.TemporaryDirectory() as folder:
        for name in options.workloads or WORKLOADS:
            row = WORKLOADS[name](Bench(options.bin.resolve(), Path(folder)))
            own = f"{row.run.seconds:.3g} s | {row.run.mebibytes:.0f} MiB"
            peer = "" if row.peer_seconds is None else f"{row.peer_seconds:.3g} s"
            print(f"| `{name}` | {own} | {row.peer} | {peer} | {row.check} |", flush=True)


if __name__ == "__main__":
    main()
