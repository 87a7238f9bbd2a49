"""The results and helpers that calls name. Each is made when first needed, and is not timed."""

import ast
from copy import copy
from pathlib import Path

import numpy as np
from click.testing import CliRunner

import rocval as rv
from benches.interfaces import cohort
from rocval.cli import main

# How to make each, from those before it and the clean columns.
_SOURCES = {
    "few": "{'n_resamples': 16, 'rng': 1}",
    "matrix": "np.column_stack([a, b, p, q])",
    "odds": "1 + 1 / p",
    "columns": "rv.Table({'y': y, 'risk': p})",
    "curve": "rv.roc(y, a)",
    "other": "rv.roc(y, b)",
    "risks": "rv.roc(y, p)",
    "north": "saved(curve, 'north.rocval')",
    "south": "saved(other, 'south.rocval')",
    "table": "curve.at(1)",
    "estimates": "[curve.auc(), other.auc()]",
    "fit": "curve.fit()",
    "other_fit": "other.fit()",
    "model": "rv.ModelCurve('binormal', a=1.2, b=0.8)",
    "benefit": "rv.net_benefit(y, p)",
    "surface": "rv.multiclass.roc(stage, a, range(3))",
    "other_surface": "rv.multiclass.roc(stage, b, range(3))",
    "at_horizon": "rv.survival.roc(time, y, a, horizon=365)",
    "report": "rv.validate(y, a, 1, by=stage)",
    "readings": "cohort.readings(n)",
    "ratings": "study(readings)",
    "marks": "cohort.marks(n)",
    "analysis": "rv.readers.analyze(ratings)",
    "pilot": "cohort.written(ratings.to_table().to_polars(), 'pilot.csv')",
    "plans": "[rv.power.auc(0.75, n_cases=size, method='wald') for size in (20, 40, 80)]",
    "population": "rv.simulate.Binormal(0.75)",
    "roe_metz": "rv.simulate.RoeMetz.standard('HL', 1.5)",
}


def rocval(arguments):
    """The command, without the start of a process."""
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output


def study(data):
    return rv.readers.read(data) if isinstance(data, Path) else rv.readers.Study.from_frame(data)


def saved(curve, path):
    curve.save(path)
    return path


class Things:
    def __init__(self, n, columns):
        helpers = {"rocval": rocval, "study": study, "saved": saved, "cohort": cohort}
        self._known = {"rv": rv, "np": np, "copy": copy, "n": n, **helpers, **columns}

    def named_in(self, source):
        for name in _names(source) & _SOURCES.keys() - self._known.keys():
            self._known[name] = eval(_SOURCES[name], self.named_in(_SOURCES[name]))
        return dict(self._known)


def _names(source):
    return {node.id for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Name)}
