"""Print the CPU time of the default `loo` on Stan programs, relative to that of their fit, in Markdown.

Each directory has `model.stan` and `data.json`, and is fitted by stanli with 4 chains of 1,000 + 1,000 iterations.
`loo` then runs with its default options, and its time includes `stan_model`. Neither time includes imports.
"""

import argparse
import time
import warnings
from pathlib import Path

import numpy as np
import stanli

import loomatch

MIN_FIT_SECONDS = 0.5
PROBLEMS_DIRECTORY = Path(__file__).parents[1] / "accuracy" / "problems"


def measure_cost(directory, adapt_delta):
    """Return the cost in fits, and its table row."""
    program, data, start = str(directory / "model.stan"), str(directory / "data.json"), time.process_time()
    fit = stanli.Model(stan_file=program, data=data).sample(seed=1, delta=adapt_delta, refresh=0)
    fit_seconds = time.process_time() - start
    result = loomatch.loo(fit, model=loomatch.stan_model(program, data))
    seconds = time.process_time() - start - fit_seconds
    cost, methods = seconds / max(fit_seconds, MIN_FIT_SECONDS), result.diagnostics.method
    counts = methods.size, np.count_nonzero(~np.isin(methods, ["psis", "exact"])), result.n_unreliable
    return cost, [directory.name, *map(str, counts), *(f"{value:.2f}" for value in (fit_seconds, seconds, cost))]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directories", nargs="*", type=Path, default=sorted(PROBLEMS_DIRECTORY.iterdir()))
    parser.add_argument("--adapt-delta", type=float, default=0.8)
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    measure_cost(PROBLEMS_DIRECTORY / "negative_binomial", 0.8)  # for the imports
    print("| Program | N | Refined | Flagged | Fit, s | `loo`, s | Fits |\n|---|--:|--:|--:|--:|--:|--:|")
    costs = []
    for directory in options.directories:
        cost, cells = measure_cost(directory, options.adapt_delta)
        costs.append(cost)
        print(f"| {' | '.join(cells)} |", flush=True)
    print(f"\nMedian {np.median(costs):.2f} and maximum {max(costs):.2f} fits, over {len(costs)} programs.")


if __name__ == "__main__":
    main()
