"""What evaluations of the model away from the draws have shown about each split."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...fit import compute_chunk_size
from ...numerics.laplace import Laplace
from ...splits import Splits
from .. import tuning
from ..estimate import Hazard, Probe
from .posterior import Posterior


@dataclass
class Evidence:
    """The splits that need refinement by evidence from the model. `hazards` has those with a known cause."""

    posterior: Posterior
    splits: Splits
    elpd: Floats
    needs_refinement: Bools
    hazards: dict[int, Hazard] = field(default_factory=dict)
    probes: dict[int, list[Probe]] = field(default_factory=dict)
    modes: list[Laplace] = field(default_factory=list)  # of the posterior, if it has several
    is_log_concave: bool = False  # whether every held-out density was found to be so in the locations

    def record_probes(self, points: Floats, typical_log_prob: float) -> Floats:
        """Keep the points where a held-out density is high and the posterior's is not. Return their `log_prob`."""
        log_prob = self.posterior.target.log_prob(points)
        deficits = typical_log_prob - log_prob
        points, deficits = points[np.isfinite(deficits)], deficits[np.isfinite(deficits)]
        thresholds = np.maximum(tuning.MIN_PROBE_LOG_RATIO, deficits - tuning.MAX_PROBE_DEFICIT)
        for indices, log_ratios in self.iter_log_ratios(points) if len(points) else ():
            is_high = (log_ratios > thresholds[:, None]) & (log_ratios < tuning.MAX_ABS_LOG_LIK)
            for column in np.flatnonzero(is_high.any(axis=0)):
                index, rows = int(indices[column]), np.flatnonzero(is_high[:, column])
                rows = rows[(deficits[rows] - log_ratios[rows, column]).argsort()]
                rows = rows[:: -(-len(rows) // tuning.MAX_PROBES_PER_SPLIT)]
                self.probes.setdefault(index, []).extend(
                    Probe(points[row], deficits[row] - log_ratios[row, column]) for row in rows
                )
                self.needs_refinement[index] = True
        return log_prob

    def iter_log_ratios(self, points: Floats) -> Iterator[tuple[Ints, Floats]]:
        """Yield split indices, and the (point, split) log ratio of each held-out posterior to the posterior."""
        chunk_size = compute_chunk_size(4 * len(points))
        for start in range(0, len(self.elpd), chunk_size):
            indices = np.arange(start, min(start + chunk_size, len(self.elpd)))
            columns = list(map(self.splits.get_columns, indices.tolist()))
            yield indices, self.elpd[indices] - self.posterior.target.compute_split_log_lik(points, columns)
