"""Extract from PyMC's random variables what conditioning and marginalization require."""

import functools
from collections.abc import Sequence
from typing import Any

import pytensor.tensor as pt

from ..elliptical import ArrayBackend, EllipticalOutcome, build_elliptical_outcome
lazy from ..enumeration import build_marginalization_error

BACKEND = ArrayBackend(pt, pt.gammaln, pt.linalg.solve_triangular)


def _describe_node(rv: Any) -> list[Any]:
    """Return the class name of the operation, followed by its inputs. These usually begin with `rng` and `size`."""
    return [type(rv.owner.op).__name__, *rv.owner.inputs]


def build_dependent_outcome(rv: Any, value: Any, size: int) -> EllipticalOutcome | None:
    """Describe an observed variable that consists of one event. None unless it is jointly normal or Student t."""
    op, invert = rv.owner.op, pt.linalg.inv
    degrees_of_freedom = None
    match _describe_node(rv):
        case "MvNormalRV", _, _, location, covariance:
            precision = invert(covariance)
        case "MvStudentTRV", _, _, nu, location, scale:
            precision, degrees_of_freedom = invert(scale), nu.sum()
        case "KroneckerNormalRV", _, _, location, sigma, *covariances:
            precision = invert(functools.reduce(pt.linalg.kron, covariances) + sigma**2 * pt.eye(size))
        case "MatrixNormalRV", _, _, location, row_cholesky, column_cholesky:
            precision = pt.linalg.kron(*(invert(factor @ factor.mT) for factor in (row_cholesky, column_cholesky)))
        case "CARRV", _, _, location, adjacency, alpha, tau, _ if type(adjacency.type) is pt.TensorType:
            precision = tau * (pt.eye(size) * adjacency.sum(axis=-1) - alpha * adjacency)
        case "AutoRegressiveRV", rho, sigma, initial, *_:
            coefficients = [rho.ravel()[index] for index in range(op.ar_order + op.constant_term)]
            constant = coefficients.pop(0) if op.constant_term else 0
            return _build_autoregression(value.ravel(), size, coefficients, constant, sigma.ravel()[0], initial)
        case "RandomWalkRV", initial, innovation, _ if type(innovation.owner.op).__name__ == "NormalRV":
            drift, sigma = (parameter.ravel() for parameter in innovation.owner.inputs[2:])
            return _build_autoregression(value.ravel(), size, [1], drift, sigma, initial)
        case _:
            return None
    return build_elliptical_outcome(BACKEND, size, value - location, precision, degrees_of_freedom)


def _build_autoregression(
    value: Any, size: int, coefficients: Sequence[Any], constant: Any, sigma: Any, initial: Any
) -> EllipticalOutcome | None:
    """The precision matrix is banded, so the element terms take O(size) operations and do not use it."""
    order, weights = len(coefficients), [1, *(-coefficient for coefficient in coefficients)]
    match _describe_node(initial):
        case "NormalRV", _, _, mean, scale:
            initial_mean, initial_precision = mean.ravel(), pt.ones(order) / scale.ravel() ** 2
        case "FlatRV", *_:
            initial_mean, initial_precision = 0, pt.zeros(order)
        case _:
            return None

    def pad_vector(vector: Any, left: int, right: int) -> Any:
        return pt.concatenate([pt.zeros(left), vector, pt.zeros(right)])

    innovations = sum(weight * value[order - lag : size - lag] for lag, weight in enumerate(weights)) - constant
    innovation_precision = pt.ones(size - order) / sigma**2
    diagonal = pad_vector(initial_precision, 0, size - order)
    differences: Any = sum(weight * pt.eye(size - order, size, order - lag) for lag, weight in enumerate(weights))
    precision = (differences.T * innovation_precision) @ differences + pt.eye(size) * diagonal
    scaled_residual = pad_vector(initial_precision * (value[:order] - initial_mean), 0, size - order)
    for lag, weight in enumerate(weights):
        diagonal += pad_vector(weight**2 * innovation_precision, order - lag, lag)
        scaled_residual += pad_vector(weight * innovation_precision * innovations, order - lag, lag)
    return EllipticalOutcome(BACKEND, size, precision, diagonal, scaled_residual)


def get_discrete_bounds(rv: Any) -> list[Any]:
    """Return graphs of the inclusive lower and upper bounds of a discrete variable."""
    bounds: tuple[Any, Any]
    match _describe_node(rv):
        case "BernoulliRV", *_:
            bounds = 0, 1
        case "CategoricalRV", *_, probabilities:
            bounds = 0, probabilities.shape[-1] - 1
        case ("BinomialRV" | "BetaBinomialRV", _, _, count, *_) | ("HyperGeometricRV", *_, count):
            bounds = 0, count
        case "DiscreteUniformRV", *_, lower, upper:
            bounds = lower, upper
        case "TruncatedRV", *_, lower, upper:
            # Of the discrete distributions that can be truncated, only DiscreteUniform has negative values.
            is_signed = "DiscreteUniform" in type(rv.owner.op.base_rv_op).__name__
            bounds = lower if is_signed else pt.maximum(lower, 0), upper
        case _:
            raise build_marginalization_error(rv.name, "its support is not known to be finite")
    return [pt.as_tensor(bound) for bound in bounds]
