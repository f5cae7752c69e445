"""L-BFGS (Liu and Nocedal, 1989), conjugate gradients and bisection, each on many problems at once."""

from collections import deque
from collections.abc import Callable

import numpy as np

from ..arrays import Bools, Floats, Ints

type PointFunction = Callable[[Floats], Floats]

MAX_ITERATIONS, HISTORY_LENGTH = 80, 6
MAX_STEP_TRIALS, STEP_FACTOR = 14, 4.0
INITIAL_STEP = 1e-3  # short, so that a start inside a narrow mode does not step over it
TOLERANCE = 1e-3  # on the increase of the log density in two consecutive iterations
BISECTION_COUNT = 12
RESIDUAL_TOLERANCE = 3e-3  # of a linear system, relative to its right-hand side


def maximize_log_density(
    log_density: PointFunction, gradient: PointFunction, starts: Floats, covariance: Floats, is_free: Bools
) -> tuple[Floats, Floats]:
    """Return the local maximum reached from each start, and its log density.

    `covariance` is the preconditioner. A start moves only in the coordinates that its row of `is_free` marks.
    """
    points, values = starts.copy(), np.fmax(log_density(starts), -np.inf)
    active, increases = np.flatnonzero(np.isfinite(values)), np.full(len(points), np.inf)
    if not active.size:
        return points, values
    gradients = np.zeros_like(points)
    gradients[active] = gradient(points[active]) * is_free[active]
    scales = INITIAL_STEP / np.sqrt(np.vecdot(gradients @ covariance, gradients))
    history: deque[tuple[Floats, Floats, Floats]] = deque(maxlen=HISTORY_LENGTH)
    for iteration in range(MAX_ITERATIONS):
        pairs = [(step[active], change[active], inverse[active]) for step, change, inverse in history]
        directions = _apply_inverse_hessian(
            gradients[active], pairs, covariance, scales[active, None] * is_free[active]
        )
        lengths, new_values = _search_lines(
            log_density, points[active], values[active], directions, np.vecdot(gradients[active], directions)
        )
        steps, changes = np.zeros((2, *points.shape))
        steps[active] = np.where(lengths[:, None] > 0, lengths[:, None] * directions, 0)
        points += steps
        is_active = increases[active] + (new_values - values[active]) > TOLERANCE
        increases[active], values[active] = new_values - values[active] + (iteration == 0), new_values
        scales[active] *= np.where(lengths > 0, lengths, 1)
        if not (active := active[is_active]).size:
            break
        changes[active] = gradients[active] - gradient(points[active]) * is_free[active]
        gradients -= changes
        curvatures = np.vecdot(steps, changes)
        history.append((steps, changes, np.where(curvatures > 0, 1 / curvatures, 0)))
        scales = np.where(curvatures > 0, curvatures / np.vecdot(changes @ covariance, changes), scales)
    return points, values


def _apply_inverse_hessian(
    gradients: Floats, pairs: list[tuple[Floats, Floats, Floats]], covariance: Floats, scales: Floats
) -> Floats:
    """The two-loop recursion over (step, gradient change, inverse curvature) triples."""
    coefficients = []
    for step, change, inverse in reversed(pairs):
        coefficients.append(inverse * np.vecdot(step, gradients))
        gradients = gradients - coefficients[-1][:, None] * change
    directions: Floats = scales * (gradients @ covariance)
    for step, change, inverse in pairs:
        directions += (coefficients.pop() - inverse * np.vecdot(change, directions))[:, None] * step
    return np.nan_to_num(directions, posinf=0, neginf=0)


def _search_lines(
    log_density: PointFunction, points: Floats, values: Floats, directions: Floats, slopes: Floats
) -> tuple[Floats, Floats]:
    """Lengthen each step while the increase is nearly linear, or shorten it until there is one. Failure is length 0."""
    best_lengths, best_values = np.zeros(len(points)), values.copy()
    lengths, rows = np.ones(len(points)), np.arange(len(points))
    for _ in range(MAX_STEP_TRIALS):
        trial_values = log_density(points[rows] + lengths[rows, None] * directions[rows])
        is_better = trial_values > best_values[rows]
        best_lengths[rows[is_better]], best_values[rows[is_better]] = lengths[rows[is_better]], trial_values[is_better]
        linear_increases = lengths[rows] * slopes[rows]
        may_lengthen = (lengths[rows] >= 1) & (trial_values - values[rows] > 0.7 * linear_increases)
        may_shorten = (best_lengths[rows] == 0) & (linear_increases > TOLERANCE / 10)
        continues = np.where(is_better, may_lengthen, may_shorten)
        lengths[rows] *= np.where(is_better, STEP_FACTOR, 1 / STEP_FACTOR)
        if not (rows := rows[continues]).size:
            break
    return best_lengths, best_values


def solve_conjugate_gradients(
    multiply: Callable[[Ints, Floats], Floats], right_sides: Floats, max_iterations: int
) -> Floats:
    """Solve one positive definite system for each row, or give NaN. `multiply` applies the matrices of some rows."""
    solutions, partial_solutions = np.full_like(right_sides, np.nan), np.zeros_like(right_sides)
    residuals, directions = right_sides.copy(), right_sides.copy()
    norms = np.vecdot(residuals, residuals)
    rows, tolerances = np.flatnonzero(norms > 0), RESIDUAL_TOLERANCE**2 * norms
    for _ in range(max_iterations):
        if not rows.size:
            break
        products = multiply(rows, directions[rows])
        lengths = (norms[rows] / np.vecdot(directions[rows], products))[:, None]
        partial_solutions[rows] += lengths * directions[rows]
        residuals[rows] -= lengths * products
        previous, norms[rows] = norms[rows], np.vecdot(residuals[rows], residuals[rows])
        directions[rows] = residuals[rows] + (norms[rows] / previous)[:, None] * directions[rows]
        is_solved = norms[rows] < tolerances[rows]
        solutions[rows[is_solved]] = partial_solutions[rows[is_solved]]
        rows = rows[~is_solved & (lengths[:, 0] > 0)]
    return solutions


def bisect_boundary(log_density: PointFunction, inside: Floats, outside: Floats) -> tuple[Floats, Floats]:
    """Move each pair of points together, keeping `log_density` finite at `inside` and not at `outside`."""
    for _ in range(BISECTION_COUNT):
        middle = (inside + outside) / 2
        is_finite = np.isfinite(log_density(middle))[:, None]
        inside, outside = np.where(is_finite, middle, inside), np.where(is_finite, outside, middle)
    return inside, outside
