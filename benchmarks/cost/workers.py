"""Print the speedup of the default `loo` on Stan programs from a second thread or process, in Markdown.

Each directory has `model.stan` and `data.json`. Times are wall-clock, and the processes have already started.
"""

import argparse
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import stanli

import loomatch


def measure_seconds(fit, model, **options):
    start = time.perf_counter()
    loomatch.loo(fit, model=model, **options)
    return time.perf_counter() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directories", nargs="+", type=Path)
    directories = parser.parse_args().directories
    warnings.simplefilter("ignore")
    print("| Program | One thread, s | Two threads | Two processes |\n|---|--:|--:|--:|")
    with ProcessPoolExecutor(2) as pool:
        for index, directory in enumerate(directories):
            program, data = str(directory / "model.stan"), str(directory / "data.json")
            fit = stanli.Model(stan_file=program, data=data).sample(seed=1, delta=0.9, refresh=0)
            model = loomatch.stan_model(program, data)
            if not index:
                measure_seconds(fit, model, workers=2, executor=pool)  # for the imports
            seconds = measure_seconds(fit, model, workers=1)
            speedups = (seconds / measure_seconds(fit, model, workers=2, executor=each) for each in (None, pool))
            print(
                f"| {directory.name} | {seconds:.1f} | {' | '.join(f'{each:.2f}x' for each in speedups)} |", flush=True
            )


if __name__ == "__main__":
    main()
