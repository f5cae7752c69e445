"""The empirical constants of the estimators, each with its reason. Errors and log densities are in nats.

`python run_compat.py --generated 2000` and `python benchmarks/accuracy/score.py` measure the effect of a change.
"""

# Reliability. An error above 0.25 counts as wrong, which is 3.6 times this tolerance on the inflated MCSE.
ERROR_TOLERANCE = 0.07
PSIS_ERROR_TOLERANCE = 0.1  # where a model is given, such an observation is refined long before this limit
# Above k = 0.5 the ratios have no variance, and the real error grows to about 1 + 6 (k - 0.5) times the MCSE.
MCSE_INFLATION_SLOPE = 6
# If a larger fraction of the k is high, the model adapts to each observation, and a low k is mostly chance.
MAX_HIGH_K_FRACTION = 0.2
INFLUENTIAL_P_LOO = 0.25
# The tail scale is 1 for an observation with its own parameter, whose k is below 0.7 in 3% of samples.
MAX_TAIL_SCALE = 0.8
MIN_MATCHING_DRAWS_PER_PARAMETER = 10  # with fewer effective draws, the weighted moments are mostly noise
MAX_UNKNOWN_MASS = 0.03
MIN_CONTRADICTING_ESS = 100
BRIDGE_MCSE_FACTOR = 1.6  # short chains understate their error, by this much on funnels
# Lines whose log ratios had a standard deviation of 0.7 to 0.9 were off by up to 0.4, at an MCSE of 0.04.
MAX_LINE_LOG_RATIO_STD, MAX_SUBSPACE_LOG_RATIO_STD = 0.5, 0.9
MAX_UNCONFIRMED_ERROR = 0.045  # a line that ends above it has used every draw, and one at 0.065 was off by 0.36
MAX_MIXTURE_TAIL_INDEX = 0.7
MAX_CONFIRMATION_ERROR = 0.12
# In combined inflated MCSEs, beyond ERROR_TOLERANCE. At 4, a bridge that was 0.28 too high outranked a correct line.
MAX_DISAGREEMENT = 3.5

# Convergence. With an ESS of 100 in 4 chains, R-hat exceeds 1.15 by chance for one quantity in 10,000.
MAX_RHAT, MIN_ESS = 1.15, 20
CONVERGENCE_SCREEN_ESS, MAX_SCREENED_QUANTITIES = 100, 8  # R-hat is computed only below this ESS
MIN_DRAWS_FOR_DIAGNOSTICS = 100

# The check of log_prob against the draws. A missing Jacobian on 8 observations gives a z-score near 9.
SCORE_CHECK_DRAWS, SCORE_CHECK_EVALUATIONS, MAX_SCORE_DIRECTIONS = 1000, 8000, 8
MAX_SCORE_Z = 5.5

# Selection. Errors of PSIS add up over observations, so more are refined than would be flagged.
P_LOO_THRESHOLD, MIN_P_LOO_THRESHOLD = 0.1, 0.02
MAX_SELECTION_BIAS, MAX_JOINT_ERROR = 0.05, 0.15  # what the unrefined observations may add to the total
MAX_LIGHT_TAIL_K, MAX_LIGHT_TAIL_SCALE = 0.4, 0.3  # below both, 94% of PSIS estimates are within 2 MCSE
VARIANCE_PER_REFINEMENT = 3e-4  # the least that one must remove from the total; it adds about 1e-4 of its own

# Probes. At twice the distance from the mean, the log likelihood of a normal model falls at most 4 times as far.
NEAR_PROBE_COUNT, NEAR_PROBE_SCALE = 96, 2.0
CLIFF_OFFSET, CLIFF_FACTOR = 6.0, 8.0
MIN_CLIFF_COUNT = 12  # of the terms that may count at one point; all may if each has its own parameter
MAX_FLAT_RANGE = 1.0  # a likelihood that varies less over the draws gives no direction towards its cliff
MAX_BOUNDARY_DECREASE = 30.0  # a likelihood that fails after a larger decrease has underflowed
AXIS_PROBE_DISTANCES, MAX_AXIS_PROBE_DIMENSION = (-4.0, -2.0, 2.0, 4.0), 500
# 4,000 draws represent a region whose log ratio is below the first. The second bounds the held-out density's deficit.
MIN_PROBE_LOG_RATIO, MAX_PROBE_DEFICIT, MAX_PROBES_PER_SPLIT = 4.0, 5.0, 6
FAR_PROBE_RADII = (3.0, 7.0, 15.0, 40.0, 100.0, 300.0, 1000.0, 10_000.0)  # in posterior standard deviations
FAR_PROBES_PER_RADIUS, MAX_SCALE_OFFSET = 24, 6.0
MAX_ABS_LOG_SCALE = 300  # a maximum beyond it is where exp underflows, in the neck of a funnel

# Mode search.
MAX_MODE_SEARCH_DIMENSION = 100
STARTS_PER_RADIUS, DRAW_START_COUNT = 6, 4
MAX_MODES, MAX_SEARCH_ROUNDS, RECOMBINED_START_COUNT = 48, 6, 48
ZERO_TOLERANCE, AXIS_START_RADIUS, MAX_AXIS_STARTS = 0.2, 30.0, 256  # the first two in standard deviations
MAX_HELD_OUT_SEARCH_SPLITS = 100  # among more, only an influential split can hide a mode, and it has its own search
MIN_SPLITS_PER_PARAMETER = 4  # for a log-concave model to need no search of its held-out posteriors
MIN_BARRIER = 0.5  # the dip in log density that separates two maxima
NEGLIGIBLE_LOG_MASS = -12.0
# One minus the leverage is accurate only to about this limit. Below it, the log ratio gets a margin.
MIN_REMAINING_PRECISION, HIGH_LEVERAGE_MARGIN = 0.025, 5.0
MIN_MODE_EFFECT = 0.003  # on an elpd, by a Laplace approximation that may be several times too low

# Precision of refined values: the target MCSE of the total, and the range of the pointwise target that follows.
TOTAL_TARGET_MCSE, POINTWISE_TARGET_RANGE = 0.22, (0.011, 0.022)
# Sampling stops when the estimated variance is small, which biases it. Without this factor, errors of totals were
# 1.2 times their MCSE.
OPTIONAL_STOPPING_FACTOR = 1.25
MAX_ABS_LOG_LIK = 1e12  # beyond it, log_prob - log_lik is rounding noise

# Line and subspace integration.
REFERENCE_POINT_COUNT, INFLUENTIAL_DRAW_COUNT = 16, 4
SMALL_PILOT, LARGE_PILOT = 26, 60  # 26 draws are the fewest with a tail that can be fitted
GOOD_LOG_RATIO_STD, FAIR_LOG_RATIO_STD = 0.15, 0.4
# A line that moves other parameters in proportion truncates the heavy tails of B equally at every draw, so no pilot
# shows it. The pilot therefore favours an axis by this much.
OFF_AXIS_PENALTY = 0.03
MIN_TAIL_FIT_DRAWS, MAX_INITIAL_DRAWS = 150, 512  # with fewer draws, a high k is likely to be chance
SATURATED_R_EFF, MIN_SATURATED_DRAWS, MAX_SATURATED_ERROR = 0.5, 256, 0.035
DIRECTION_RETEST_DRAW_COUNT = 300  # a fixed direction that needs this many is compared again with conditional ones
MAX_SUBSPACE_DIMENSION = 12
MIN_SQUARED_SCORE_FRACTION, MIN_OWN_INFORMATION = (
    0.8,
    0.05,
)  # of a coordinate's squared score, and in units of its precision
SAMPLE_POINTS_PER_DRAW = 16

# Own effects of many splits at once. The first pilot only checks the form of the model.
MIN_SIMULTANEOUS_SPLITS, EFFECT_NODE_COUNT, EFFECT_PILOT_SIZES = 8, 6, (4, 160)
EFFECT_SAMPLE_FACTOR = 2.5  # on the number of independent draws that would suffice
SEPARATE_SPLIT_COUNTS = 8, 3  # a shared draw costs about as much as this many lines, or subspaces

# Limits on the cost of directions. Without a gradient, each derivative costs P times as much.
MAX_DENSE_DIMENSION, MAX_HESSIAN_EVALUATIONS = 4000, 10**6
MAX_CONDITIONAL_LOCATIONS, MAX_CONDITIONAL_LOCATIONS_WITHOUT_GRADIENT = 1000, 64
MAX_CONDITIONAL_GRADIENTS, MIN_CONDITIONAL_DRAWS = 320_000, 256
MAX_INTERPOLATED_SCALES, KNOTS_PER_SCALE = 6, 24

# Mixture importance sampling. In few dimensions it costs less than lines whose ratios vary.
LOW_DIMENSION, MAX_LOW_DIMENSION_LOG_RATIO_STD = 8, 0.25
MAX_MIXTURE_DIMENSION = 40
MAX_UNCOVERED_FRACTION, MAX_COVERED_WEIGHT = 0.04, 100  # of the draws, and relative to the mean weight
MAX_COVERAGE_ATTEMPTS = 3
MIN_SHARED_PROPORTION = 0.05  # for a component of the posterior's mixture to seed the held-out one
POSTERIOR_PROPORTION = 0.35
MIXTURE_SAMPLE_SIZES, MAX_MIXTURE_ATTEMPTS = (2000, 16_000), 2
# With the locations integrated out, a point costs one gradient for each location.
MAX_COLLAPSED_SCALES, MAX_COLLAPSED_LOCATIONS, MAX_COLLAPSED_LOCATIONS_WITHOUT_GRADIENT = 4, 100, 20
MIN_FUNNEL_LOCATIONS = 5  # from this many, that is tried before sampling all parameters
MAX_LAPLACE_LOG_WEIGHT_STD = 0.9  # about 0.45 for normal locations, and 1.5 for 80 log variances
COLLAPSED_ADAPTATION_SIZE, COLLAPSED_SAMPLE_SIZES = 80, (300, 3000)

# Bridge sampling.
CHAIN_COUNT, MAX_BRIDGE_BATCHES = 64, 20
BRIDGE_TARGET_MCSE, BRIDGE_LINE_COUNT = 0.035, 4000
COSTLY_LINE_STRIDE = 8  # a direction for one point costs about as much as this many transitions
MAX_LIKELIHOOD_DIFFERENCES = 40  # for each gradient, if the model cannot exclude a term
