"""Print how the CPU time and peak memory of Stan models grow with ten times the size, in Markdown."""

import argparse
import time
import tracemalloc
import warnings
from functools import partial

import numpy as np
import stanli

import loomatch

REGRESSION = """
data { int N, K; matrix[N, K] X; vector[N] y; }
parameters { vector[K] beta; real<lower=0> sigma; }
model { beta ~ normal(0, 2); sigma ~ normal(0, 2); y ~ normal(X * beta, sigma); }
"""
LATENT = """
data { int N; vector[N] x; array[N] int y; }
parameters { real alpha, beta; real<lower=0> tau; vector[N] effect; }
model { alpha ~ normal(0, 5); beta ~ normal(0, 2); tau ~ normal(0, 2); effect ~ normal(alpha + beta * x, tau);
        y ~ poisson_log(effect); }
"""
SLOPES = """
data { int N, J; array[N] int group; vector[N] x, y; }
parameters { vector[2] mu; vector<lower=0>[3] sigma; vector[J] a, b; }
model { mu ~ normal(0, 2); sigma ~ normal(0, 2); a ~ normal(mu[1], sigma[1]); b ~ normal(mu[2], sigma[2]);
        y ~ normal(a[group] + b[group] .* x, sigma[3]); }
"""


def simulate_regression(rng, size, predictor_count=4):
    design = rng.normal(size=(size, predictor_count))
    y = design @ rng.normal(size=predictor_count) + np.append(8, rng.normal(size=size - 1))
    return REGRESSION, {"N": size, "K": predictor_count, "X": design, "y": y}


def simulate_latent(rng, size):
    x = rng.normal(size=size)
    return LATENT, {"N": size, "x": x, "y": rng.poisson(np.exp(rng.normal(2 + x / 2, 0.8)))}


def simulate_slopes(rng, group_count):
    group, x = np.arange(6 * group_count) // 6, rng.normal(size=6 * group_count)
    a, b = rng.normal(size=(2, group_count))[:, group]
    return SLOPES, {"N": len(x), "J": group_count, "group": group + 1, "x": x, "y": rng.normal(a + b * x, 0.5)}


# Each case maps a size to a program and its data, and has its smaller size.
CASES = {
    "observations": (simulate_regression, 2000),
    "coefficients": (lambda rng, size: simulate_regression(rng, 1000, size), 10),
    "latent": (simulate_latent, 200),
    "groups": (simulate_slopes, 50),
    "folds": (lambda rng, size: simulate_regression(rng, 300), 5),
}


def measure_case(name, factor):
    """Return the CPU seconds and the peak megabytes of NumPy's and Python's allocations, from separate calls."""
    simulate, size = CASES[name]
    program, data = simulate(np.random.default_rng(1), factor * size)
    fit = stanli.Model(stan_code=program, data=data).sample(seed=1, warmup=300, refresh=0)
    estimate = partial(loomatch.kfold, folds=factor * size) if name == "folds" else loomatch.loo
    estimate = partial(estimate, fit, groups=data.get("group"), workers=1)
    tracemalloc.start()
    estimate(model=loomatch.stan_model(program, data))
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    start = time.process_time()
    estimate(model=loomatch.stan_model(program, data))
    return time.process_time() - start, peak_bytes / 1e6


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=list(CASES))
    warnings.simplefilter("ignore")
    print("| Case | Sizes | CPU, s | Ratio | Memory, MB | Ratio |\n|---|--:|--:|--:|--:|--:|")
    for name in parser.parse_args().cases:
        small, large = measure_case(name, 1), measure_case(name, 10)
        cells = [f"{CASES[name][1]:,} and {10 * CASES[name][1]:,}"]
        for first, second, digits in zip(small, large, (2, 0), strict=True):
            cells += [f"{first:.{digits}f} and {second:.{digits}f}", f"{second / first:.1f}"]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
