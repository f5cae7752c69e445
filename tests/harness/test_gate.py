"""The command, as a release, a refresh and CI use it."""

import gzip
import json
import shlex
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

from loomatch.compat import cli
from loomatch.compat.baseline import Entry, compare_with_baseline
from loomatch.compat.cases import SUITES
from loomatch.compat.cli import main
from loomatch.compat.comparison import check_equal
from loomatch.compat.fixture_store import load_fixture
from loomatch.compat.suite import Case, Reference, Suite

FAST_CASE = "kernels/moments_uniform"
RELEASE_DIRECTORY = Path(__file__).with_name("release_0_1_0")


def test_offline_run_uses_recorded_results_and_says_why(offline_run):
    assert offline_run.process.returncode == 0, offline_run.process.stdout
    record, skipped = offline_run.read_record(), offline_run.filter_by_status("skipped")
    assert {quantity for _, quantity in skipped} == {"dependencies"}
    assert {case["source"] for case in record["cases"] if case["reference"].startswith("R ")} == {"recorded"}
    assert all("loo" in suite["versions"] for suite in record["suites"] if suite["name"].startswith("r_"))
    assert "Live R is not available (no rpy2)" in offline_run.process.stdout
    rows = [row for case in record["cases"] for row in case["comparisons"]]
    passed_count = len(rows) - len(skipped)
    assert record["summary"] == {"comparisons": len(rows), "passed": passed_count, "failed": 0, "skipped": len(skipped)}
    assert all(row["values"] for row in rows if row["status"] == "pass")
    # A baseline identifies a comparison by its case id and quantity.
    assert len(offline_run.filter_by_status("pass")) == passed_count
    assert str(offline_run.root) not in json.dumps(record)
    assert not offline_run.process.stderr


def test_junit_has_one_test_per_comparison(offline_run):
    root = ElementTree.parse(offline_run.root / "compat-out" / "compat.xml").getroot()
    summary = offline_run.read_record()["summary"]
    assert len(root.findall("*/testcase")) == int(root.get("tests")) == summary["comparisons"]
    assert len(root.findall("*/testcase/skipped")) == summary["skipped"]


def test_require_live_fails_with_installation_instructions(checkout):
    process = checkout.run_harness("--require-live", "--case", "r_choosing/compare", "readers/pandas", FAST_CASE)
    assert process.returncode == 1
    assert "micromamba create" in process.stdout
    assert {case_id for case_id, _ in checkout.filter_by_status("fail")} == {"r_choosing/compare", "readers/pandas"}


def test_run_with_only_skipped_cases_fails(checkout):
    process = checkout.run_harness("--case", "readers/pandas")
    assert process.returncode == 1
    assert "FAILED" in process.stdout
    assert checkout.filter_by_status("fail") == {("safeguards/selection", "executed comparisons")}


def test_exception_fails_only_its_case_and_fail_fast_stops_there(run_command, monkeypatch, capsys):
    monkeypatch.setattr("loomatch.draws_covariance_map", lambda *arguments: 1 / 0)
    arguments = ["--case", "kernels/map_correlated", "kernels/affine_reflection"]
    status, rows = run_command(main, *arguments)
    assert (status, rows["kernels/map_correlated", "the case"]["status"]) == (1, "fail")
    assert rows["kernels/affine_reflection", "draws"]["status"] == "pass"
    assert "ZeroDivisionError" in capsys.readouterr().out
    status, rows = run_command(main, "--fail-fast", *arguments)
    assert status == 1
    assert ("kernels/affine_reflection", "draws") not in rows


def test_failure_prints_error_multiple_and_working_rerun_command(run_command, monkeypatch, capsys):
    monkeypatch.setattr("loomatch.relative_eff", lambda log_lik: np.full(3, 1.5))
    run_command(main, "--recorded", "--case", "*estimators/loo_2_draws")
    output = capsys.readouterr().out
    assert "|x - r| <= 1e-10 x max(|r|, 1): error 5.0e-1, 5.0e+9x the tolerance" in output
    assert "\\u" not in output
    command = shlex.split(output.split("Rerun: loomatch compat")[1].splitlines()[0])
    _, rows = run_command(main, *command)
    assert [key for key, row in rows.items() if row["status"] == "fail"] == [("estimators/loo_2_draws", "relative_eff")]


def test_modified_fixture_fails(checkout):
    path = checkout.root / "fixtures" / "kernels.npz"
    arrays = dict(np.load(path))
    arrays["moments_uniform/mean"] += 1e-15  # within the tolerance
    np.savez(path, **arrays)
    assert checkout.run_harness("--case", FAST_CASE).returncode == 1
    assert checkout.filter_by_status("fail") == {("safeguards/manifest", "SHA-256 of kernels.npz")}


def test_stale_generator_fails_and_refresh_is_idempotent(checkout):
    checkout.replace_text("reference/problems/kernel_cases.py", "[[4.0]], [[0.09]]", "[[4.0]], [[0.16]]")
    checkout.replace_text("reference/problems/kernel_cases.py", "(1, -1) * 2048", "(1, -1)")  # saves time
    assert checkout.run_harness("--case", FAST_CASE).returncode == 1
    assert checkout.filter_by_status("fail") == {("safeguards/manifest", "SHA-256 of the generator of kernels.npz")}

    # The manifest of release 0.1.0 has the same format, with fewer keys.
    manifest_path = checkout.root / "fixtures" / "manifest.json"
    manifest = json.loads(gzip.decompress((RELEASE_DIRECTORY / "manifest.json.gz").read_bytes()))
    current_hash = json.loads(manifest_path.read_bytes())["fixtures"]["kernels.npz"]["sha256"]
    manifest["fixtures"]["kernels.npz"]["sha256"] = current_hash
    manifest_path.write_text(json.dumps(manifest))

    process = checkout.run_harness("--refresh", "--case", FAST_CASE)
    assert process.returncode == 0
    assert "map_one_parameter/matrix: 1 of 1 values changed, by up to 0.05" in process.stdout
    entries = json.loads(manifest_path.read_bytes())["fixtures"]
    assert entries["matching.npz"] == manifest["fixtures"]["matching.npz"]
    assert "covariance" in entries["kernels.npz"]["quantities"]
    assert entries["kernels.npz"]["inputs"]["options"]["moments_weighted_unbiased"]["normalization"] == "unbiased"
    assert "Python" in entries["kernels.npz"]["versions"]
    snapshot = checkout.snapshot_fixtures()
    assert "kernels: unchanged" in checkout.run_harness("--refresh", "--case", FAST_CASE).stdout
    assert checkout.snapshot_fixtures() == snapshot


def test_refresh_of_nothing_fails_and_keeps_fixtures(checkout):
    snapshot = checkout.snapshot_fixtures()
    process = checkout.run_harness("--refresh", "--case", "r_faults/constant_column")
    assert (process.returncode, checkout.snapshot_fixtures()) == (1, snapshot)
    assert "kept as recorded" in process.stdout
    assert checkout.filter_by_status("fail") == {("safeguards/refresh", "refreshed fixtures and tolerances")}


def test_loosened_tolerance_fails_manifest_and_baseline(checkout, offline_run):
    checkout.replace_text("compat/tolerances.py", "absolute=1e-11", "absolute=1e-10")
    baseline = offline_run.root / "compat-out" / "compat.json"
    assert checkout.run_harness("--case", FAST_CASE, "--baseline", baseline).returncode == 1
    expected = {("safeguards/manifest", "tolerances"), ("safeguards/baseline", "tolerances")}
    assert checkout.filter_by_status("fail") == expected


@pytest.mark.parametrize(
    ("quantity", "baseline_row", "violated_rule"),
    [
        ("stacking weights", {}, None),
        ("stacking weights", {"quantity": "since removed"}, "comparisons"),
        ("stacking weights", {"values": 5}, "comparisons"),
        ("stacking weights", {"criterion": "|x − r| ≤ 1e-4"}, "tolerances"),
        ("stacking weights", {"criterion": "|x − r| ≤ 0.01"}, None),
        ("stacking weights", {"criterion": "equal"}, "tolerances"),
        ("stacking weights", {"criterion": "differs by more than 1e-6, as documented"}, "tolerances"),
        ("stacking weights", {"max_abs_error": 1e-9}, "errors"),
        ("pseudo_bma weights", {"max_abs_error": 0, "max_rel_error": 0}, None),  # rounding
        ("pareto_k against loo", {"criterion": "differs by more than 1e-3, as documented"}, "tolerances"),
        ("pareto_k against loo", {"criterion": "|x − r| ≤ 1e-8 × max(|r|, 1)"}, None),  # a baseline from a fixed loo
    ],
)
def test_baseline_rules(offline_run, run_command, tmp_path, quantity, baseline_row, violated_rule):
    record, path = offline_run.read_record(), tmp_path / "baseline.json"
    for case in record["cases"]:
        for row in case["comparisons"]:
            row.update(baseline_row if row["quantity"] == quantity else {})
    path.write_text(json.dumps(record))
    status, rows = run_command(
        main, "--recorded", "--baseline", path, "--case", "r_choosing/weights", "constant_column"
    )
    assert [key[1] for key, row in rows.items() if row["status"] == "fail"] == [violated_rule] * bool(violated_rule)
    assert status == bool(violated_rule)


@pytest.fixture
def release_baseline(tmp_path):
    path = tmp_path / "release.json"
    path.write_bytes(gzip.decompress((RELEASE_DIRECTORY / "compat.json.gz").read_bytes()))
    return path


def test_release_record_serves_as_baseline(run_command, release_baseline):
    patterns = ["r_*/*", "kernels/*", "estimators/*", "matching/*"]
    status, rows = run_command(main, "--recorded", "--baseline", release_baseline, "--case", *patterns)
    assert (status, rows["safeguards/baseline", "comparisons"]["values"]) == (0, 884)
    release_ids = {case["id"] for case in json.loads(release_baseline.read_bytes())["cases"]}
    assert release_ids - {suite.get_case_id(case) for suite in SUITES for case in suite.cases} == {
        "safeguards/manifest"
    }


def test_defect_fixed_in_r_passes_baseline(run_command, release_baseline, monkeypatch):
    def load_fixed_values(suite):
        return {name: {**probe, "loo": probe["defined"]} for name, probe in load_fixture(suite).items()}

    monkeypatch.setattr("loomatch.compat.runner.load_fixture", load_fixed_values)
    status, rows = run_command(main, "--recorded", "--baseline", release_baseline, "--case", "r_faults")
    assert status == 0
    assert [row["known_defect"] for row in rows.values() if row["known_defect"]] == ["absent"] * 8


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--case", "kernels", "kernals"], "kernals"),
        (["--baseline", "absent.json"], "Cannot read the baseline"),
        (["--baseline", "list.json"], "is not a compat.json"),
        (["--out", "list.json"], "Cannot create the directory"),
        (["--generated", "0"], "--generated"),
        (["--implementation", "stata"], "module:object"),
        (["--implementation", "absent_module:port"], "No module named"),
        (["--implementation", "json:dumps"], "none of the protocol's methods"),
        (["--implementation", "arviz", "--case", "truth"], "No case of an audit"),
    ],
)
def test_invalid_input_exits_before_writing(tmp_path, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "list.json").write_text("[]")
    assert main(arguments) == 2
    assert message in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["list.json"]


def test_list_prints_matching_case_ids(capsys):
    assert main(["--list", "--case", "r_matching/*own*"]) == 0
    case_ids = [line.split()[0] for line in capsys.readouterr().out.splitlines()]
    assert case_ids == ["r_matching/scaling_own_split", "r_matching/covariance_own_split"]


@pytest.mark.parametrize(
    ("arguments", "status"), [([], "skipped"), (["--require-live"], "pass"), (["--case", "stub"], "pass")]
)
def test_slow_case_runs_only_on_request_and_does_not_fail_the_baseline(
    run_command, monkeypatch, tmp_path, arguments, status
):
    cases = [Case(name, "", lambda _: [check_equal("x", 1, 1)], is_slow=name == "slow") for name in ("fast", "slow")]
    monkeypatch.setattr(cli, "SUITES", [Suite("stub", "", Reference("stub"), None, "", "", tuple(cases))])
    run_command(cli.main, "--require-live")
    baseline = (tmp_path / "out" / "compat.json").rename(tmp_path / "baseline.json")
    exit_status, rows = run_command(cli.main, "--baseline", baseline, *arguments)
    assert exit_status == 0
    assert [row["status"] for (case_id, _), row in rows.items() if case_id == "stub/slow"] == [status]


@pytest.mark.parametrize(("criterion", "status"), [("|x − r| ≤ 0.6", "pass"), ("|x − r| ≤ 1e-3", "fail")])
def test_tenfold_error_is_regression_unless_tolerance_is_statistical(criterion, status):
    old, new = ({("case", "total"): Entry(criterion, 1, error, error, False)} for error in (1e-5, 5e-4))
    assert [each.status for each in compare_with_baseline(old, new)] == ["pass", "pass", status]
