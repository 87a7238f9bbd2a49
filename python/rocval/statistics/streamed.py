"""A curve with too many distinct scores to hold, kept in temporary files."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from rocval import _core
from rocval.errors import InputError, option
from rocval.inputs import gate
from rocval.inputs.column import Column
from rocval.inputs.files.streaming import Stream
from rocval.statistics.progress import Progress

if TYPE_CHECKING:
    from rocval.inputs.scale import Scale


class StreamedCurve(NamedTuple):
    levels: _core.stream.Streamed
    scale: Scale
    passed: gate.Passed
    witnesses: gate.Sample
    """One entry for each kind of row in the file."""


@contextmanager
def stream(y_true: Any, y_score: Any, given: gate.DataOptions) -> Iterator[StreamedCurve]:
    """For a :class:`File` as ``data``, without clusters. The levels last until the block ends."""
    with ExitStack() as stack:
        source = Stream(stack)
        witnesses = gate.gather(y_true, {"y_score": y_score}, given, fetch=source.witnesses)
        entries = Column("entries", np.arange(len(witnesses.outcome)))
        (counts, rows, kept), passed = gate.run_with_extra(
            lambda rows, kept: (_core.count(rows[0]), rows[0], kept),
            witnesses._replace(extra={"entries": entries}),
        )
        [scale] = passed.scales
        for noun, people in zip(("controls", "cases"), counts.people, strict=True):
            if not people:
                raise InputError(
                    f"There are no {noun}, and this needs both cases and controls. "
                    f"Check the outcome and {option('pos_label')}."
                )

        runs, n_rows = _core.stream.Runs(source.folder), kept.outcome.n_rows()
        with Progress(n_rows, "rows counted", True) as advance:
            for classes, scores, *weights in source.batches(kept.extra["entries"].values, rows[:2]):
                design = dict(zip(kept.design, weights, strict=True))
                count, weight = design.get("count"), design.get("sample_weight")
                runs.add((classes, scores, scale.direction == "lower", count, weight, None))
                advance(len(scores))
        with Progress(n_rows, "scores sorted", True) as advance:
            levels = runs.merge(advance)
        yield StreamedCurve(levels, scale, passed, witnesses)
