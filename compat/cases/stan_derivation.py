"""Stan programs without log_lik, against exact leave-out densities."""

from functools import partial

import numpy as np

import loomatch
from loomatch.errors import import_extra
from loomatch.reference.dependent import GaussianProcess, NormalMixture

from ..comparison import check_close, check_equal
from ..suite import Case, CaseResults, ExpectedValues, Reference, Suite
from ..tolerances import TRUE_POINTWISE, TRUE_TOTAL

GAUSSIAN_PROCESS = """
data { int N; array[N] real x; vector[N] y; }
parameters { real<lower=0> amplitude, length_scale, noise; }
model {
  matrix[N, N] covariance = add_diag(gp_exp_quad_cov(x, amplitude, length_scale), square(noise));
  amplitude ~ lognormal(0, 0.5);
  length_scale ~ lognormal(0, 0.5);
  noise ~ lognormal(-1, 0.5);
  y ~ multi_normal_cholesky(rep_vector(0, N), cholesky_decompose(covariance));
}
"""
MIXTURE = """
data { int N; vector[N] y; }
parameters { real<lower=0, upper=1> weight; vector[2] means; }
model {
  weight ~ beta(2, 2);
  means ~ normal([-2, 2], 1);
  for (n in 1:N) target += log_mix(weight, normal_lpdf(y[n] | means[2], 1), normal_lpdf(y[n] | means[1], 1));
}
"""


def _check_elpd(
    program: str, problem: GaussianProcess | NormalMixture, expected_values: ExpectedValues, *, by_block: bool = False
) -> CaseResults:
    data = {"N": len(problem.y), "y": problem.y, "x": getattr(problem, "x", [])}
    groups = problem.blocks if by_block and isinstance(problem, GaussianProcess) else None
    dims, draws = ("chain", "draw", "component"), problem.sample_posterior(1)
    posterior = {name: (dims[: values.ndim], values) for name, values in draws.items() if name != "label"}
    xarray = import_extra("xarray", "arviz")
    fit = xarray.DataTree.from_dict({"posterior": xarray.Dataset(posterior)})
    result = loomatch.loo(fit, model=loomatch.stan_model(program, data), groups=groups)
    expected = problem.compute_elpd(groups)
    yield check_close("pointwise elpd_loo", result.pointwise.elpd_loo, expected, TRUE_POINTWISE)
    yield check_close("total elpd_loo", result.elpd_loo, expected.sum(), TRUE_TOTAL)
    yield check_equal("reliable", result.diagnostics.reliable, np.ones(len(expected), dtype=bool))


_check_gaussian_process = partial(_check_elpd, GAUSSIAN_PROCESS, GaussianProcess(45))
SUITE = Suite(
    "stan_derivation",
    "Stan programs without log_lik",
    Reference("grid quadrature"),
    None,
    data="A marginal Gaussian process of 20 outcomes, and a normal mixture of 24 outcomes with marginalized labels. "
    "Each has one outlier, and 4 chains of 1,000 independent posterior draws.",
    method="loo(fit, model=stan_model(program, data)) derives the likelihood terms from the model block. The exact "
    "leave-out densities are ratios of marginal likelihoods, integrated on a grid of the three parameters.",
    cases=(
        Case("gaussian_process", "Marginal Gaussian process, by element", _check_gaussian_process),
        Case(
            "gaussian_process_blocks",
            "Marginal Gaussian process, by block of four",
            partial(_check_gaussian_process, by_block=True),
            covers="loo(groups)",
            is_slow=True,
        ),
        Case("mixture", "Mixture with marginalized labels", partial(_check_elpd, MIXTURE, NormalMixture())),
    ),
)
