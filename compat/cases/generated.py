"""The default `loo` on random problems with exact answers: each value must be right or flagged."""

import hashlib
import multiprocessing
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from threadpoolctl import threadpool_limits
from tqdm import tqdm

from loomatch.reference.families import FAMILIES, VALIDATION_FAMILIES, GeneratedProblem, generate_problem
from loomatch.results.loo import LooResult

from ..suite import Case, CaseResults, ExpectedValues, InfoRow, Reference, Suite
from .generated_frameworks import run_numpyro, run_pymc
from .generated_scores import (
    MIN_STRICT_PROBLEM_COUNT,
    Score,
    check_mcse_coverage,
    check_reliability,
    score_problem,
    summarize_scores,
)
from .generated_stan import PROGRAMS, run_stan

FRAMEWORKS = {"Stan": run_stan, "PyMC": run_pymc, "NumPyro": run_numpyro}
# Each sample seed owns this many consecutive problem seeds, so that samples do not overlap.
SEED_STRIDE = 1_000_000
QUICK_FAMILY_COUNT = 10
# The quick sample runs the smallest of this many problems of a family.
QUICK_CANDIDATE_COUNT = 4
MIN_PARALLEL_PROBLEM_COUNT = 100
MIN_FRAMEWORK_PROBLEM_COUNT = 2
CALLBACK_PROBLEMS_PER_FRAMEWORK_PROBLEM = 100


def build_suite(problem_count: int | None = None, seed: int = 0, *, include_validation: bool = False) -> Suite:
    """Return the suite for `problem_count` problems, by default the quick sample, of the sample that `seed` selects."""
    families, programs = list(FAMILIES), list(PROGRAMS)
    is_quick = problem_count is None
    if problem_count is None:
        families = _sample_families(families, QUICK_FAMILY_COUNT, seed)
        programs, framework_count = _sample_families(programs, len(FRAMEWORKS), seed), 1
    else:
        framework_count = max(MIN_FRAMEWORK_PROBLEM_COUNT, problem_count // CALLBACK_PROBLEMS_PER_FRAMEWORK_PROBLEM)
    families += VALIDATION_FAMILIES if include_validation else ()
    problem_count = len(families) if problem_count is None else problem_count
    framework_problems = _list_problems(programs, len(FRAMEWORKS) * framework_count, seed)
    return Suite(
        "generated",
        "Generated problems",
        Reference("closed forms and cubature"),
        None,
        data=f"Sample {seed}: {problem_count} random problems from {len(families)} families as callbacks, and "
        f"{framework_count} through each of Stan, PyMC and NumPyro. Sizes, outliers, priors and scales vary over "
        "orders of magnitude. The draws are exact, except where the chains are deliberately unmixed.",
        method="Each value of the default loo is compared with the exact leave-one-out density. A refined total is "
        "the sum of a problem's reliable values whose method is neither psis nor exact. With fewer than "
        f"{MIN_STRICT_PROBLEM_COUNT} problems, a rate fails only if it exceeds its limit by more than sampling error.",
        cases=(
            Case(
                "callbacks",
                "Generated problems as callbacks",
                partial(_check_callbacks, _list_problems(families, problem_count, seed), is_quick),
            ),
            *(
                Case(
                    name.lower(),
                    f"Generated problems in {name}",
                    partial(_check_framework, run_loo, framework_problems[index :: len(FRAMEWORKS)]),
                    is_slow=is_quick and name != "Stan",
                )
                for index, (name, run_loo) in enumerate(FRAMEWORKS.items())
            ),
        ),
        info_title="Results by family",
    )


def _sample_families(families: Sequence[str], count: int, seed: int) -> list[str]:
    """Select `count` families by a hash of `seed` and the name, so that a new family displaces at most one."""
    return sorted(families, key=lambda family: hashlib.sha256(f"{seed} {family}".encode()).digest())[:count]


def _list_problems(families: Sequence[str], count: int, seed: int) -> list[tuple[str, int]]:
    return [(families[index % len(families)], seed * SEED_STRIDE + index // len(families)) for index in range(count)]


def _select_smallest_seed(family: str, first_seed: int) -> int:
    """Return the seed, among the candidates from `first_seed`, with the fewest observations times parameters."""

    def compute_size(seed: int) -> int:
        problem = generate_problem(family, seed)
        return problem.observation_count * len(problem.is_location)

    return min(range(first_seed, first_seed + QUICK_CANDIDATE_COUNT), key=compute_size)


def _check_callbacks(problems: Sequence[tuple[str, int]], is_quick: bool, _: ExpectedValues) -> CaseResults:
    if is_quick:
        problems = [(family, _select_smallest_seed(family, seed)) for family, seed in problems]
    if len(problems) < MIN_PARALLEL_PROBLEM_COUNT:
        scores = [score_problem(family, seed) for family, seed in problems]
    else:
        # Forking is unsafe once JAX has started its threads.
        context = multiprocessing.get_context("spawn")
        with ProcessPoolExecutor(mp_context=context, initializer=threadpool_limits, initargs=(1,)) as executor:
            results = executor.map(score_problem, *zip(*problems, strict=True))
            scores = list(tqdm(results, total=len(problems), unit="problem", disable=None, leave=False))
    yield from check_reliability(scores)
    yield from check_mcse_coverage(scores)
    yield from _summarize_families(scores)
    yield summarize_scores("all with converged draws", [score for score in scores if score.is_converged])


def _check_framework(
    run_loo: Callable[[str, GeneratedProblem], LooResult], problems: Sequence[tuple[str, int]], _: ExpectedValues
) -> CaseResults:
    scores = [score_problem(family, seed, partial(run_loo, family)) for family, seed in problems]
    yield from check_reliability(scores)
    yield from _summarize_families(scores)


def _summarize_families(scores: Sequence[Score]) -> Iterator[InfoRow]:
    for family in dict.fromkeys(score.family for score in scores):
        yield summarize_scores(family, [score for score in scores if score.family == family])


SUITE = build_suite()
