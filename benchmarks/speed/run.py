"""Time loomatch and its baselines, and print a Markdown table. Needs Linux and environment.yml.

Times are wall times: after a warm-up, the minimum of up to five within 2 s. Memory is the peak of loomatch's first
call. The exit status is 1 if a benchmark fails or its results disagree. The `scale` benchmarks run only if named.
"""

import argparse
import os
import platform
import re
import subprocess
import sys
import tempfile
import time
from importlib.metadata import version
from pathlib import Path

from definitions import BENCHMARKS
from inputs import Inputs
from measure import run_benchmark

PACKAGES = ("loomatch", "numpy", "scipy", "stanli", "arviz", "cmdstanpy", "pymc", "numpyro", "jax")
R_VERSIONS = """
cat("R ", format(getRversion()), ", loo ", format(packageVersion("loo")), ", cmdstanr ",
    format(packageVersion("cmdstanr")), ", CmdStan ", cmdstanr::cmdstan_version(), sep = "")
"""
HEADER = "| Workload | Baseline | Baseline time | loomatch time | Ratio | Added memory | Peak memory | Difference |"


def main():
    parser = argparse.ArgumentParser(description=__doc__, epilog=f"Benchmarks: {', '.join(BENCHMARKS)}")
    parser.add_argument("names", nargs="*", metavar="NAME", help="a benchmark, or a prefix such as kernel")
    parser.add_argument("--out", type=Path, help="also write the table to this file")
    parser.add_argument("--data", type=Path, help="Stan JSON with N, K, X, log_exposure and y")
    default_cache = Path(tempfile.gettempdir()) / f"loomatch-speed-{os.getuid()}"
    parser.add_argument("--cache", type=Path, default=default_cache, help="directory for cached fits")
    arguments = parser.parse_args()
    names = []
    for requested in arguments.names or [name for name in BENCHMARKS if not name.startswith("scale-")]:
        matches = [name for name in BENCHMARKS if name.startswith(f"{requested}-")]
        if requested not in BENCHMARKS and not matches:
            parser.error(f"There is no benchmark {requested}. The benchmarks are {', '.join(BENCHMARKS)}.")
        names += [requested] if requested in BENCHMARKS else matches

    inputs, failed = Inputs(arguments.cache.resolve(), arguments.data), False
    lines = [_describe_environment(inputs), "", HEADER, "|---|---|--:|--:|--:|--:|--:|--:|"]
    for name in names:
        start = time.perf_counter()
        try:
            lines += _iter_table_rows(BENCHMARKS[name], run_benchmark(BENCHMARKS[name], inputs))
        except Exception as error:
            print(error.__cause__ or error, file=sys.stderr)
            lines.append(f"| {BENCHMARKS[name].workload} | **Failed**: {' '.join(str(error).split())} |")
            failed = True
        print(f"{name} took {time.perf_counter() - start:.0f} s: {lines[-1]}", file=sys.stderr)
    print(table := "\n".join(lines))
    if arguments.out:
        arguments.out.write_text(table + "\n")
    return int(failed)


def _describe_environment(inputs):
    processor = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text()) or [platform.machine()]
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 1e9
    r_versions = subprocess.run(["Rscript", "-e", R_VERSIONS], check=True, capture_output=True, text=True).stdout
    return (
        f"{processor[0]}, {os.process_cpu_count()} cores, {memory:.0f} GB. "
        f"Python {platform.python_version()}, {', '.join(f'{x} {version(x)}' for x in PACKAGES)}, {r_versions}. "
        f"The regression has {inputs.get_data()['N']} {'given' if inputs.data_file else 'simulated'} counts."
    )


def _iter_table_rows(benchmark, measurement):
    first_call = measurement.first_calls["loomatch"]
    memory = f"{first_call.extra_mb:.0f} MB", f"{first_call.peak_mb:.0f} MB"
    difference = f"{measurement.difference:.1g}" + (" from exact" if benchmark.compute_exact else "")

    def format_row(workload, seconds):
        durations = [_format_duration(seconds[name]) if name in seconds else "" for name in ("baseline", "loomatch")]
        ratio = f"{seconds['baseline'] / seconds['loomatch']:.1f}x" if benchmark.build_baseline else ""
        cells = [workload, benchmark.baseline_name, *durations, ratio, *memory]
        return f"| {' | '.join(cells)} | {difference if benchmark.tolerance else ''} |"

    if benchmark.has_first_call_row:
        first_seconds = {name: call.seconds for name, call in measurement.first_calls.items()}
        yield format_row(f"{benchmark.workload}, first call", first_seconds)
    yield format_row(benchmark.workload, measurement.min_seconds)


def _format_duration(seconds):
    unit, scale = ("s", 1) if seconds >= 1 else ("ms", 1e3) if seconds >= 1e-3 else ("µs", 1e6)
    return f"{seconds * scale:.3g} {unit}"


if __name__ == "__main__":
    sys.exit(main())
