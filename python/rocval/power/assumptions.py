"""What a plan takes to be true: conjectured curves, or a pilot study."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

from rocval.curve import Curve
from rocval.errors import InputError, option, plural, quoted
from rocval.inputs import options, ranges
from rocval.inputs.containers import is_several
from rocval.statistics.area import direction_notes
from rocval.statistics.counted import Counted, notes_of

if TYPE_CHECKING:
    from rocval._core.power import Conjecture, Source

WHOLE = ranges.Part("specificity", 0.0, 1.0, "raw")
MOST_CASES = 10**10


class Assumed(NamedTuple):
    source: Source
    ratio: float
    """Controls for each case."""
    is_pilot: bool = False
    notes: tuple[str, ...] = ()


def conjectured(aucs: dict[str, Any], sd: Any, correlation: Any, ratio: Any) -> Assumed:
    """An AUC that is None is to be solved for."""
    given = {name: 0.5 if auc is None else auc for name, auc in aucs.items()}
    source = conjecture(given, sd, correlation)
    return Assumed(source, 1.0 if ratio is None else number("ratio", ratio))


def conjecture(aucs: dict[str, Any], sd: Any, correlation: Any) -> Conjecture:
    for name, auc in aucs.items():
        if not options.within(auc, 0, 1):
            raise InputError(f"{option(name, auc)} is not an AUC between 0 and 1, such as 0.8.")
    sds = _numbers("sd", 1.0 if sd is None else sd, len(aucs))
    curves = [[float(auc), sd] for auc, sd in zip(aucs.values(), sds, strict=True)]
    return curves, None if correlation is None else _numbers("correlation", correlation, 2)[::-1]


def of_pilot(curves: Sequence[Counted], paired: bool, ratio: Any) -> Assumed:
    samples = curves[:1] if paired else curves
    for curve in samples:
        curve.require_both_classes()
    controls, cases = (sum(curve.counts.people[i] for curve in samples) for i in (0, 1))
    notes = [
        f"The variance is that of a pilot of {plural(cases, 'case')} and "
        f"{plural(controls, 'control')}, taken as known."
    ]
    if any(curve.counts.is_clustered for curve in samples):
        if ratio is not None:
            raise InputError(
                "A pilot with clusters can only be scaled as a whole, at its own ratio of controls "
                f"to cases. Leave {option('ratio')} out."
            )
        notes.append("Sizes count rows, in clusters like the pilot's.")
    if any(curve.counts.is_weighted for curve in samples):
        notes.append("Sizes count rows, with weights like the pilot's.")
    notes += dict.fromkeys(f"Pilot: {note}" for curve in curves for note in direction_notes(curve))
    source = [curve.counts for curve in curves], [("auc", None, None)] * len(curves), paired
    own_ratio = controls / cases if ratio is None else number("ratio", ratio)
    return Assumed(source, own_ratio, True, (*notes, *notes_of(curves, paired)))


def counted(pilot: Any, count: int) -> list[Counted]:
    curves = list(pilot) if count > 1 and isinstance(pilot, list | tuple) else [pilot]
    if len(curves) != count or not all(isinstance(curve, Curve) for curve in curves):
        what = "a Curve" if count == 1 else "a pair of Curves"
        raise InputError(f"pilot is {quoted(pilot)}. Give {what}, from rv.roc(...).")
    return [curve._counted for curve in curves]


def refuse_beside_pilot(**given: object) -> None:
    for name, value in given.items():
        if value is not None:
            raise InputError(f"The pilot takes the place of {option(name)}. Leave one of them out.")


def part(specificity: Any, sensitivity: Any, standardize: Any) -> ranges.Part:
    is_whole = specificity is None and sensitivity is None
    if is_whole and (standardize is None or standardize is False):
        return WHOLE
    return ranges.area(specificity, sensitivity, standardize)


def describe(part: ranges.Part) -> str:
    return "AUC" if part == WHOLE else part.describe()


def cases(n_cases: Any) -> int | None:
    return None if n_cases is None else options.whole_number("n_cases", n_cases, 2, MOST_CASES)


def number(name: str, value: Any) -> float:
    if not options.within(value, -1e300, 1e300):
        raise InputError(f"{option(name, value)} is not a finite number.")
    return float(value)


def _numbers(name: str, given: Any, count: int) -> list[float]:
    """One for all, or one for each."""
    values = list(islice(given, count + 1)) if is_several(given) else [given] * count
    if len(values) != count:
        what = "one number" if count == 1 else "one number, or a pair"
        raise InputError(f"{option(name, given)} has the wrong length. Give {what}.")
    return [number(name, value) for value in values]
