"""Regression on control variates, for a stratified sample (Owen and Zhou, 2000)."""

import numpy as np

from ..arrays import Floats, Ints

RANK_TOLERANCE = 1e-10


def apply_control_variates(terms: Floats, controls: Floats, strata: Ints) -> tuple[Floats, Floats]:
    """Correct the sum of each row of `terms` by the rows of `controls`, whose expectation is 0.

    Return the sums, and the residuals whose squares add up to their variances. Those are leave-one-out residuals, so
    a large term that the regression fits still counts.
    """
    counts = np.bincount(strata)
    rows = np.vstack([terms, controls])
    centred = rows - np.array([np.bincount(strata, row) / counts for row in rows])[:, strata]
    responses, predictors = centred[: len(terms)], centred[len(terms) :]
    projection = predictors.T @ np.linalg.pinv(predictors @ predictors.T, rtol=RANK_TOLERANCE, hermitian=True)
    coefficients, leverages = responses @ projection, np.vecdot(projection, predictors.T)
    residuals = (responses - coefficients @ predictors) / (1 - leverages)
    return terms.sum(axis=1) - coefficients @ controls.sum(axis=1), residuals
