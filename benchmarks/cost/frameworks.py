"""Print the CPU time of the default `loo` through PyMC, Bambi and NumPyro, relative to that of the fit, in Markdown.

Each model is fitted in a new process, with 4 chains of 1,000 + 1,000 iterations, and `loo` is then called once. Both
times include compilation, and neither includes the import of the framework.
"""

import argparse
import importlib
import multiprocessing
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import NamedTuple

import numpy as np
lazy import bambi
lazy import jax
lazy import numpyro
lazy import pandas as pd
lazy import pymc as pm

import loomatch

MIN_FIT_SECONDS = 0.5
PYMC_OPTIONS = {"chains": 4, "cores": 1, "random_seed": 1, "progressbar": False, "compute_convergence_checks": False}


class Problem(NamedTuple):
    """A linear model, or a Poisson one if `y` has integers. A group has an intercept, and maybe a slope of x[:, 0]."""

    x: np.ndarray
    y: np.ndarray
    group: np.ndarray | None = None
    has_slopes: bool = False


def simulate_outlier(rng, scale):
    x = rng.normal(size=(50 * scale, 3))
    return Problem(x, x @ [1, -0.5, 0] + np.append(10, rng.normal(size=len(x) - 1)))


def simulate_counts(rng, scale):
    x = np.column_stack([rng.gamma(0.8, 1, 262 * scale), rng.random((262 * scale, 2)) < [0.6, 0.3]])
    return Problem(x, rng.poisson(np.exp(2.5 + x @ [0.6, -0.55, -0.3]) * rng.gamma(1 / 3, 3, len(x))))


def simulate_slopes(rng, scale):
    x, group = rng.normal(size=(150 * scale, 2)), np.arange(150 * scale) // 5
    intercepts, slopes = rng.normal(size=(2, 30 * scale))[:, group]
    return Problem(x, rng.normal(intercepts + (1 + slopes) * x[:, 0] - x[:, 1], 0.7), group, has_slopes=True)


def simulate_latent(rng, scale):
    x = rng.normal(size=(100 * scale, 2))
    return Problem(x, rng.poisson(np.exp(rng.normal(1.5 + x @ [0.5, -0.3], 0.8))), np.arange(len(x)))


def simulate_growth(rng, scale):
    """Like R's ChickWeight: 50 animals on 4 diets, weighed up to 12 times, with growth that is not linear."""
    group, age = np.divmod(np.sort(rng.choice(600 * scale, 578 * scale, replace=False)), 12)
    age, diets = age / 5.5, group[:, None] % 4 == [1, 2, 3]
    rates = rng.normal(0.8, 0.17, 50 * scale)[group] + diets @ [0.05, 0.15, 0.1]
    weight = 0.8 * np.exp(rng.normal(rates * age, 0.05))
    return Problem(np.column_stack([age, diets, diets * age[:, None]]), weight, group, has_slopes=True)


def compute_linear_predictor(problem, define_normal, define_scale):
    mean = define_normal("intercept", 5, ()) + problem.x @ define_normal("beta", 2.5, problem.x.shape[1:])
    if problem.group is not None:
        for name, factor in [("intercepts", 1), ("slopes", problem.x[:, 0])][: 1 + problem.has_slopes]:
            effects = define_scale(f"{name}_std") * define_normal(name, 1, (int(problem.group.max()) + 1,))
            mean += effects[problem.group] * factor
    return mean


def build_pymc_model(problem):
    define_scale = partial(pm.HalfNormal, sigma=2)
    with pm.Model() as model:
        mean = compute_linear_predictor(
            problem, lambda name, std, shape: pm.Normal(name, 0, std, shape=shape), define_scale
        )
        if problem.y.dtype.kind == "i":
            pm.Poisson("y", pm.math.exp(mean), observed=problem.y)
        else:
            pm.Normal("y", mean, define_scale("sigma"), observed=problem.y)
    return model


def build_bambi_model(problem):
    columns = {f"x{index}": column for index, column in enumerate(problem.x.T)}
    terms = [*columns, *([] if problem.group is None else ["(x0 | group)" if problem.has_slopes else "(1 | group)"])]
    data = pd.DataFrame(columns | {"y": problem.y, "group": problem.group})
    return bambi.Model(
        f"y ~ {' + '.join(terms)}", data, family="poisson" if problem.y.dtype.kind == "i" else "gaussian"
    )


def define_numpyro_model(problem):
    sample, distributions = numpyro.sample, numpyro.distributions

    def define_scale(name):
        return sample(name, distributions.HalfNormal(2))

    mean = compute_linear_predictor(
        problem, lambda name, std, shape: sample(name, distributions.Normal(0, std).expand(shape)), define_scale
    )
    if problem.y.dtype.kind == "i":
        sample("y", distributions.Poisson(jax.numpy.exp(mean)), obs=problem.y)
    else:
        sample("y", distributions.Normal(mean, define_scale("sigma")), obs=problem.y)


def fit_pymc(problem):
    model = build_pymc_model(problem)
    return pm.sample(model=model, quiet=True, **PYMC_OPTIONS), model


def fit_bambi(problem):
    model = build_bambi_model(problem)
    return model.fit(quiet=True, **PYMC_OPTIONS), model


def fit_numpyro(problem):
    kernel = numpyro.infer.NUTS(partial(define_numpyro_model, problem))
    options = {"num_warmup": 1000, "num_samples": 1000, "num_chains": 4, "chain_method": "sequential"}
    mcmc = numpyro.infer.MCMC(kernel, **options, progress_bar=False)
    mcmc.run(jax.random.key(1))
    jax.block_until_ready(mcmc.get_samples())
    return mcmc, None


FRAMEWORKS = {"PyMC": fit_pymc, "Bambi": fit_bambi, "NumPyro": fit_numpyro}
PROBLEMS = {
    "outlier": simulate_outlier,
    "counts": simulate_counts,
    "slopes": simulate_slopes,
    "latent": simulate_latent,
    "growth": simulate_growth,
}


def measure_cost(framework, name, scale):
    """Return the cost in fits, and its table row."""
    warnings.simplefilter("ignore")
    importlib.import_module(framework.lower())
    problem, start = PROBLEMS[name](np.random.default_rng(1), scale), time.process_time()
    fit, model = FRAMEWORKS[framework](problem)
    fit_seconds = time.process_time() - start
    result = loomatch.loo(fit, model=model, workers=1)
    loo_seconds = time.process_time() - start - fit_seconds
    cost, refined_count = loo_seconds / max(fit_seconds, MIN_FIT_SECONDS), (result.diagnostics.method != "psis").sum()
    return cost, (
        f"| {framework} | {name} | {len(problem.y):,} | {refined_count} | {result.n_unreliable} "
        f"| {fit_seconds:.1f} s | {loo_seconds:.2f} s | {cost:.2f} |"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frameworks", nargs="+", choices=FRAMEWORKS, default=list(FRAMEWORKS))
    parser.add_argument("--problems", nargs="+", choices=PROBLEMS, default=list(PROBLEMS))
    parser.add_argument("--scale", type=int, default=1, help="multiply the numbers of observations and groups")
    options, costs = parser.parse_args(), []
    print("| Framework | Model | Observations | Refined | Flagged | Fit | `loo` | Cost in fits |")
    print("|---|---|--:|--:|--:|--:|--:|--:|")
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as executor:
        for framework in options.frameworks:
            for name in options.problems:
                cost, row = executor.submit(measure_cost, framework, name, options.scale).result()
                costs.append(cost)
                print(row, flush=True)
    print(f"\nThe median cost is {np.median(costs):.2f} fits, and the highest {max(costs):.2f}.")


if __name__ == "__main__":
    main()
