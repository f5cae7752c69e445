"""Upper bounds on the points at which a case may evaluate a density or its gradient.

Many defects leave the estimates right and only add cost. Each budget is about 1.2 times the count when it was set.
"""

from ..comparison import Comparison, check_at_most

BUDGETS: dict[str, int] = {
    "quadrature of normal": 4_300,
    "quadrature of Cauchy": 21_000,
    "quadrature of Gumbel": 5_300,
    "quadrature of Laplace": 8_600,
    "Laplace approximation, kink": 140,
    "Laplace approximation, boundary": 44,
    "Laplace approximation, convex start": 86,
    "Laplace approximation, log-gamma": 220,
    "batch of one normal, gradient False": 44,
    "batch of t densities, gradient False": 230,
    "batch of one normal, gradient True": 22,
    "batch of t densities, gradient True": 240,
    "L-BFGS": 250,
    "HMC": 240_000,
    "mixture for a curved density": 15_000,
    "conditional directions": 1_600,
    "directions by conjugate gradients": 36,
    "100 lines, first batch": 2_000,
    "100 lines, with the previous grid": 1_400,
    "300 subspaces": 12_000,
    "effects of different outcomes": 12_000,
    "effects of equal outcomes": 15_000,
    "hazards of regression": 1_100,
    "hazards of latent effects": 980,
    "line": 18_000,
    "conditional_line": 120_000,
    "subspace": 130_000,
    "mixture": 110_000,
    "collapsed": 110_000,
    "bridge": 120_000,
    "lone_logits": 46_000,
    "student_t_two_lines": 120_000,
    "spike_and_slab": 36_000,
    "change_point": 85_000,
    "gumbel_maxima": 73_000,
    "horseshoe_means": 230_000,
    "local_level": 540_000,
    "refit by mixture": 16_000,
    "refit by HMC": 14_000,
    "the refit of loo": 43_000,
    "kfold with groups": 68_000,
    "kfold with funnel": 280_000,
    "kfold with exclusion": 63_000,
    "kfold with joint_likelihood": 68_000,
    "lfo, stationary": 23_000,
    "lfo, change of mean": 79_000,
    "simulations of 16 outcomes": 390_000,
}


def check_budget(name: str, count: int) -> Comparison:
    return check_at_most(f"evaluations: {name}", count, BUDGETS[name])
