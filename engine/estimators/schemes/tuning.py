"""The empirical constants of refits. `python benchmarks/schemes/generated.py` measures the effect of a change."""

DRAW_COUNT = 2048  # of a refit; the total's MCSE is about sqrt(P / ESS) for a well-specified model

# Importance sampling refits.
MAX_MIXTURE_FIRST_DIMENSION = 12  # up to here, it needs fewer evaluations than HMC
MIN_IMPORTANCE_ESS_FRACTION, MAX_IMPORTANCE_K = 0.4, 0.7
NODES_PER_SCALE_POINT = 4
MAX_COLLAPSED_FIRST_DIMENSION = 30  # up to here, it costs less than two rounds of HMC

# HMC refits. Chains that do not mix at all have an ESS of about 1.5 times their number.
CHAIN_COUNT, WARMUP_TRANSITIONS, BATCH_TRANSITIONS, MAX_TRANSITIONS = 32, 6, 32, 256
PROMISING_ESS, MIN_ESS, TARGET_ESS = 70, 160, 200  # of the slowest coordinate; the first is after one batch
MAX_ROUNDS, INTEGRATION_TIME, TIME_GROWTH, MAX_STEP_COUNT = 5, 2.2, 2.5, 256
MAX_GRADIENTS = 800_000  # bounds the cost of a refit that cannot converge, to that of a few ordinary fits
MIN_HESSIAN_DIMENSION, MAX_HESSIAN_DIMENSION, HESSIAN_GRADIENTS = 12, 1000, 600

# Averages over a refit's draws.
MAX_AVERAGE_ERROR, MAX_AVERAGE_K = 0.035, 0.6
MIN_TAIL_RATIO = 10  # to the mean; smaller ratios can give any Pareto k, but have no tail that matters
TOTAL_AVERAGE_ERROR = 0.2  # what the unrefined values of all refits may add to the total
# Where a likelihood is at most e^3 times its average, the mass that 2,048 draws miss changes that by about 1%.
MIN_OUTLIER_GAIN, MIN_CONVEXITY, OUTLIER_PROBE_COUNT = 3.0, 0.3, 16
MIN_REWEIGHTED_ESS = 200
# Leave-future-out steps in one task. A task starts with a refit, and may reuse it for all of them.
BLOCK_STEP_RANGE = 12, 64

# Subsampling. With this many draws and their reflections, the error is about a quarter of an observation's p_loo.
APPROXIMATION_DRAW_COUNT = 32
