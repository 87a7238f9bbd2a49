"""Prints what each call costs in CPU time, the worst first. See ``--help``."""

import argparse
import resource
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time
from timeit import repeat

import matplotlib.pyplot as plt
import numpy as np

import rocval as rv
from benches.conftest import duration
from benches.interfaces import calls, cohort


class Survey:
    def __init__(self, n, folder, options):
        self.n, self.folder, self.options = n, folder, options
        self.clean = cohort.clean(n)
        self.one_pass = min(repeat(self.clean["a"].sum, number=1, repeat=9))

    def chosen(self, sources):
        return [source for source in sources if any(word in source for word in self.options.only)]

    def seconds(self, source, **names):
        # In a small call, loading modules would be all that a single run measured.
        runs = max(self.options.repeats, 2 * (self.n < 10**4))
        names |= {"rv": rv, "folder": self.folder, "n": self.n}
        times = repeat(source, "", process_time, runs, 1, names)
        plt.close("all")
        return min(times)

    def on_rows(self):
        def seconds(source, data, levels, **given):
            return self.seconds(source, given={"data": data, **given}, levels=levels)

        held = cohort.containers(cohort.untidy(self.clean), self.folder / "cohort")
        for source in self.chosen(calls.ON_ROWS):
            others = {
                name: seconds(source, data, cohort.LEVELS, nan_policy="omit")
                for name, data in held.items()
            }
            yield source.replace(", **given", ""), seconds(source, self.clean, None), others

    def on_readings(self):
        def study(data):
            is_file = isinstance(data, Path)
            return rv.readers.read(data) if is_file else rv.readers.Study.from_frame(data)

        clean, frame = cohort.readings(self.n)
        held = cohort.containers(frame, self.folder / "readings")
        for source in self.chosen(calls.ON_READINGS):
            others = {name: self.seconds(source, data=held[name], study=study) for name in held}
            yield source, self.seconds(source, data=clean, study=study), others

    def on_results(self):
        y, a, b, p, stage = map(self.clean.get, ("y", "a", "b", "p", "stage"))
        surface, other_surface = (rv.multiclass.roc(stage, score, range(3)) for score in (a, b))
        curves = {"curve": rv.roc(y, a), "other": rv.roc(y, b), "risks": rv.calibration(y, p)}
        names = curves | {"surface": surface, "other_surface": other_surface}
        curves["other"].save(self.folder / "site.rocval")
        for source in self.chosen(calls.ON_RESULTS):
            yield source, self.seconds(source, **names, stated=(y, p), effects=a), {}

    def commands(self):
        def spent():
            usage = resource.getrusage(resource.RUSAGE_CHILDREN)
            return usage.ru_utime + usage.ru_stime

        for command in self.chosen(f"rocval {command}" for command in calls.COMMANDS):
            before = spent()
            subprocess.check_output([sys.executable, "-m", *command.split()], cwd=self.folder)
            yield command, spent() - before, {}

    def show(self, title, rows):
        """Ranked by the worst container's ratio to clean arrays, or else by the time."""
        rows = sorted(rows, key=lambda row: (max(row[2].values(), default=0) / row[1], row[1]))
        if not rows:
            return
        header = [f"{title}, {self.n:,} rows", "Clean", "Passes", *rows[0][2]]
        lines = [header, ["---"] * len(header)]
        for source, clean, others in reversed(rows):
            ratios = (f"{seconds / clean:.1f}" for seconds in others.values())
            lines.append([f"`{source}`", duration(clean), f"{clean / self.one_pass:,.0f}", *ratios])
        print("", *(f"| {' | '.join(cells)} |" for cells in lines), sep="\n", flush=True)


def main():
    parser = argparse.ArgumentParser(
        description="Clean is a call's CPU time on clean arrays, and Passes is that time in sums "
        "of one column. Each container's figure is its time as a multiple of Clean."
    )
    parser.add_argument("--rows", type=float, nargs="+", default=[200, 1e6], help="try 1e7")
    parser.add_argument("--only", nargs="+", default=[""], help="text that a call must hold")
    parser.add_argument("--repeats", type=int, default=1)
    options = parser.parse_args()
    plt.switch_backend("agg")
    for n in np.array(options.rows, dtype=int).tolist():
        with TemporaryDirectory() as folder:
            survey = Survey(n, Path(folder), options)
            survey.show("From rows", survey.on_rows())
            survey.show("From readings", survey.on_readings())
            survey.show("From results", survey.on_results())
            survey.show("Whole processes", survey.commands())


if __name__ == "__main__":
    main()
