import pytest

from loomatch.compat.cases import SUITES
from loomatch.compat.cli import select_suites
from loomatch.compat.mutation.__main__ import ROOT, _format_summary, _run_mutant
from loomatch.compat.mutation.coverage import profile_cases, select_covering_cases
from loomatch.compat.mutation.execution import iter_case_outcomes
from loomatch.compat.mutation.mutants import sample_mutants

pytest.importorskip("cosmic_ray")
PATH = ROOT / "engine" / "numerics" / "covariance_map.py"
SOURCE = PATH.read_text()


@pytest.fixture(scope="module")
def profiles():
    return profile_cases(select_suites(SUITES, ["kernels/map_correlated", "kernels/moments_uniform"]))


def find_line(text):
    return SOURCE[: SOURCE.index(text)].count("\n") + 1


def test_annotations_are_not_mutated_and_each_position_is_sampled_once(tmp_path):
    path = tmp_path / "module.py"
    path.write_text("lazy import os\ntype Pair = int | None\n\n\ndef add[T](a: int | None, b: T):\n    return a + b\n")
    [(mutant_id, mutant)] = sample_mutants([path], seed=0).items()
    assert mutant.position == (6, 13)
    original, mutated = path.read_text().splitlines(), mutant.apply_to_source().splitlines()
    assert original[:-1] == mutated[:-1]
    assert original[-1] != mutated[-1]
    path.write_text("LIMIT = 1\n" + path.read_text())
    assert sample_mutants([path], seed=0)[mutant_id].operator_name == mutant.operator_name


@pytest.mark.parametrize("text", ["log_abs_det =", "ROUNDING_TOLERANCE ="])
def test_only_cases_that_execute_a_statement_or_read_its_constant_are_selected(profiles, text):
    selected = select_covering_cases(profiles, PATH, find_line(text))
    assert [profile.case_id for profile in selected] == ["kernels/map_correlated"]


@pytest.mark.parametrize(
    ("statement", "outcome"),
    [("pass", "survived"), ("target_factor *= 2", "mismatch"), ("1 / 0", "exception"), ("while True: pass", "timeout")],
)
def test_outcome_of_an_inserted_statement(profiles, monkeypatch, statement, outcome):
    monkeypatch.setattr("loomatch.compat.mutation.execution._compute_timeout", lambda profile: 1)
    source = SOURCE.replace("    matrix = blas.dtrsm", f"    {statement}\n    matrix = blas.dtrsm")
    assert list(iter_case_outcomes(PATH, source, profiles))[-1][1] == outcome


def test_unfinished_mutant_resumes_and_labels_apply_only_to_survivors(profiles):
    mutants = sample_mutants([PATH], seed=0).values()
    mutant = next(mutant for mutant in mutants if mutant.position[0] == find_line("log_abs_det ="))
    unfinished = _run_mutant(mutant, {"id": "a", "passed": [], "seconds": 0}, profiles, max_seconds=0)
    assert unfinished["outcome"] == "unfinished"
    killed = _run_mutant(mutant, unfinished | {"id": "b"}, profiles, max_seconds=60)
    assert killed["case"] == "kernels/map_correlated"
    summary = _format_summary([unfinished, killed], {"tuning": {"a": "", "b": ""}})
    assert "Without 0 labelled equivalent: 1 of 2" in summary
    assert "Without 1 labelled tuning: 1 of 1" in summary
