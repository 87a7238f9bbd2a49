"""Draws docs/images/demo.png, the figure in the README, from the simulated cohort of the demo."""

from pathlib import Path

from matplotlib.figure import Figure

import rocval as rv
from rocval.cli.demo import CASES, CONTROLS, CUTOFF

curve = rv.Curve.from_counts(CASES, CONTROLS, scores=range(len(CASES)))
figure = Figure(figsize=(8.6, 3.9), layout="constrained")
figure.get_layout_engine().set(w_pad=0.12, h_pad=0.1)
left, right = figure.subplots(1, 2, width_ratios=(1, 1.15))

rv.plot.roc(curve, label="Simulated score", band=curve.band(rng=1), cutoffs=CUTOFF, ax=left)
left.set_title("Were cases rated above controls?", loc="left")
rv.plot.predictiveness(curve, ax=right)
right.set_title("How often did the outcome follow?", loc="left")

figure.savefig(
    Path(__file__).parents[1] / "docs/images/demo.png", dpi=110, metadata={"Software": None}
)
