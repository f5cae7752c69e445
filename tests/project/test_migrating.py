"""docs/migrating.md has a table row for every export of R's loo and of ArviZ's cross-validation functions."""

import importlib
import re
import shutil
import subprocess
from pathlib import Path

import pytest

PAGE = Path(__file__).parents[2] / "docs" / "migrating.md"
ARVIZ_NAME_PATTERN = re.compile(r"loo(?![kp])|lfo|elpd|psis|pareto|khat|compare|srs_|weight_predictions", re.IGNORECASE)


def list_mapped_names(text, heading):
    """Return the code spans in the first column of the tables under a level 2 heading."""
    section = text.partition(f"\n## {heading}\n")[2].partition("\n## ")[0]
    cells = re.findall(r"^\|([^|]*)\|", section, re.MULTILINE)
    return {name.removeprefix("azstats.") for cell in cells for name in re.findall(r"`([^`]+)`", cell)}


def test_page_maps_every_export_of_r_loo():
    if not shutil.which("Rscript"):
        pytest.skip("R is not installed")
    script = 'if (requireNamespace("loo", quietly = TRUE)) writeLines(getNamespaceExports("loo"))'
    process = subprocess.run(["Rscript", "-e", script], capture_output=True, text=True, check=True)
    if not (expected := set(process.stdout.split())):
        pytest.skip("R's loo is not installed")
    assert not expected - list_mapped_names(PAGE.read_text(), "From R")


def test_page_maps_every_cross_validation_function_of_arviz():
    modules = [pytest.importorskip(name) for name in ("arviz", "arviz_stats", "arviz_plots")]
    expected = set(importlib.import_module("arviz_stats.loo").__all__)
    for namespace in (*modules, modules[0].AzStatsDaAccessor):
        expected |= {name for name in dir(namespace) if not name.startswith("_") and ARVIZ_NAME_PATTERN.search(name)}
    assert {"SamplingWrapper", "plot_loo_pit", "psislw"} <= expected
    assert not expected - list_mapped_names(PAGE.read_text(), "From ArviZ")


def test_names_count_only_in_first_column_of_their_section():
    text = "\n## From R\n`prose`\n| `loo`, `waic` | `psis` |\n\n## From ArviZ\n| `reloo` | `loo` |\n"
    assert list_mapped_names(text, "From R") == {"loo", "waic"}
