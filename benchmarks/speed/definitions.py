"""The benchmarks, with the tolerance on their results."""

from functools import partial
from operator import methodcaller

import arrays
import commands
import exact
import models
from measure import Benchmark

# Tolerances are on the largest difference in an observation's elpd, or in a kernel's output.
SAME_METHOD_TOLERANCE = 1e-8
SCALAR_R_EFF_TOLERANCE = 0.001  # ArviZ has one r_eff for all observations, so its Pareto tails have different lengths
# The baselines' covariance step and split proposal differ from loomatch's, and moment matching itself can have an
# error of 0.4. An unmatched observation can have a much larger one.
MATCHING_TOLERANCE = 0.25
MONTE_CARLO_TOLERANCE = 0.15  # against exact values: several times the largest MCSE


def _build_fit_preparer(program):
    return methodcaller("prepare_fit_file", program)


def _define_arviz_benchmark(n_obs):
    build_loomatch, build_baseline = (
        partial(arrays.build_loomatch_loo, n_obs=n_obs),
        partial(arrays.build_arviz_loo, n_obs=n_obs),
    )
    return Benchmark(
        f"`loo`, 4,000 x {n_obs:,}",
        build_loomatch,
        build_baseline,
        "ArviZ",
        SCALAR_R_EFF_TOLERANCE,
    )


def _define_r_benchmark(workload, name, **shape):
    build_loomatch = partial(getattr(arrays, f"build_loomatch_{name}"), **shape)
    workload = f"{workload}, 4,000 x {shape['n_obs']:,}"
    return Benchmark(
        workload,
        build_loomatch,
        partial(arrays.build_r_estimator, name, **shape),
        "R",
        SAME_METHOD_TOLERANCE,
    )


def _define_matching_benchmark(workload, build_loomatch, build_baseline, baseline_name="ArviZ", **options):
    workload = f"Moment matching, {workload}"
    return Benchmark(
        workload,
        build_loomatch,
        build_baseline,
        baseline_name,
        MATCHING_TOLERANCE,
        prepare=_build_fit_preparer("poisson"),
        **options,
    )


def _define_refinement_benchmark(workload, program, compute_exact):
    """Moment matching is inaccurate on latent effects, so the result is checked against exact values."""
    build_loomatch, build_baseline = (
        partial(models.build_loomatch_refinement, program),
        partial(models.build_arviz_stan, program),
    )
    workload = f"The default, {workload}"
    return Benchmark(
        workload,
        build_loomatch,
        build_baseline,
        "ArviZ's matching",
        MONTE_CARLO_TOLERANCE,
        compute_exact,
        _build_fit_preparer(program),
    )


def _define_kernel_benchmark(name, size, baseline_name):
    build_loomatch, build_baseline = (
        partial(arrays.build_loomatch_kernel, name, size),
        partial(arrays.build_r_kernel, name, size),
    )
    return Benchmark(
        f"`draws_{name}`, P = {size}",
        build_loomatch,
        build_baseline,
        f"R's `{baseline_name}`",
        SAME_METHOD_TOLERANCE,
    )


def _define_startup_benchmark(workload, *arguments):
    build_loomatch, build_baseline = (
        partial(commands.build_startup_command, arguments),
        partial(commands.build_startup_command, ("-c", "import arviz")),
    )
    return Benchmark(workload, build_loomatch, build_baseline, "`import arviz`")


def _define_scale_benchmark(n_obs, draws, dtype):
    build_loomatch = partial(arrays.build_loomatch_loo, n_obs=n_obs, draws=draws, dtype=dtype)
    workload, compute_exact = (
        f"`loo`, {4 * draws:,} x {n_obs:,}, {dtype}",
        partial(exact.compute_normal_means_elpd, n_obs),
    )
    return Benchmark(workload, build_loomatch, tolerance=MONTE_CARLO_TOLERANCE, compute_exact=compute_exact)


def _define_wide_benchmark(workload, build_loomatch):
    workload = f"{workload}, 3,000 parameters"
    return Benchmark(
        workload,
        build_loomatch,
        tolerance=MONTE_CARLO_TOLERANCE,
        compute_exact=exact.compute_wide_elpd,
        prepare=_build_fit_preparer("wide"),
    )


BENCHMARKS = {
    "loo": _define_arviz_benchmark(10_000),
    "loo-small": _define_arviz_benchmark(262),
    "loo-slow": _define_r_benchmark("`loo`, lag-1 correlation 0.95", "loo", n_obs=10_000, correlation=0.95),
    "loo-slow-small": _define_r_benchmark("`loo`, lag-1 correlation 0.95", "loo", n_obs=262, correlation=0.95),
    "waic": _define_r_benchmark("`waic`", "waic", n_obs=10_000),
    "match-stan": _define_matching_benchmark(
        "Stan", models.build_loomatch_stan, partial(models.build_arviz_stan, "poisson"), has_first_call_row=True
    ),
    "match-cmdstanr": _define_matching_benchmark(
        "Stan", models.build_loomatch_cmdstanr, models.build_cmdstanr_matching, "cmdstanr"
    ),
    "match-numpy": _define_matching_benchmark(
        "NumPy", models.build_loomatch_numpy, models.build_arviz_numpy, has_first_call_row=True
    ),
    "match-pymc": _define_matching_benchmark(
        "PyMC", models.build_loomatch_pymc, models.build_arviz_pymc, has_first_call_row=True
    ),
    "match-numpyro": _define_matching_benchmark(
        "NumPyro", models.build_loomatch_numpyro, models.build_arviz_numpyro, has_first_call_row=True
    ),
    "default-plain": _define_refinement_benchmark("Poisson regression", "poisson", exact.compute_regression_elpd),
    "default-latent": _define_refinement_benchmark(
        "one latent effect per observation", "latent", exact.compute_latent_elpd
    ),
    "csv": Benchmark(
        "`loomatch loo`, 4 CSV files of 10,000 columns",
        commands.build_loomatch_csv,
        commands.build_arviz_csv,
        "CmdStanPy and ArviZ",
        SCALAR_R_EFF_TOLERANCE,
        prepare=methodcaller("prepare_csv_files"),
    ),
    **{
        f"kernel-{name}-{size}": _define_kernel_benchmark(name, size, baseline_name)
        for name, baseline_name in {"moments": "cov.wt", "covariance_map": "chol", "affine": "%*%"}.items()
        for size in (5, 50, 400)
    },
    "start-import": _define_startup_benchmark("`import loomatch`", "-c", "import loomatch"),
    "start-help": _define_startup_benchmark("`loomatch --help`", "-m", "loomatch", "--help"),
    **{
        f"scale-{name}-{dtype}": _define_scale_benchmark(n_obs, draws, dtype)
        for dtype in ("float64", "float32")
        for name, n_obs, draws in (("base", 10_000, 1000), ("n", 100_000, 1000), ("s", 10_000, 10_000))
    },
    "scale-million": Benchmark(
        "`loo`, 4,000 x 1,000,000, `CallbackLogLik`",
        partial(arrays.build_streamed_loo, 1_000_000),
        tolerance=MONTE_CARLO_TOLERANCE,
        compute_exact=partial(exact.compute_normal_means_elpd, 1_000_000),
    ),
    "scale-match": _define_wide_benchmark("Moment matching", models.build_wide_matching),
    "scale-refine": _define_wide_benchmark("The default", partial(models.build_loomatch_refinement, "wide")),
}
