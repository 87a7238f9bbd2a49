"""The keywords that say how a table holds a study."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, Literal, TypedDict

from rocval.errors import InputError, option
from rocval.inputs import options
from rocval.inputs.scale import Direction


class _Shared(TypedDict, total=False):
    modality: str | None
    """The name of this column. None or "" leaves it out, as for each optional column."""
    reader: str
    case: str
    rating: str
    group: str | None
    """Each reader's group, such as expert or trainee."""
    direction: Direction
    """Which ratings mean diseased: "higher" (the default) or "lower"."""
    levels: Sequence[Any] | None
    """The rating's categories, from lowest to highest."""
    nan_policy: Literal["raise", "omit"]
    """Whether a missing value is an error (the default) or leaves its row out."""


class StudyOptions(_Shared, total=False):
    """The keywords of every function that takes a table of readings."""

    truth: str
    occasion: str | None
    """Tells apart a reader's repeat readings of a case."""
    localized: str | None
    """Whether the reader found the disease where it is. This makes an LROC study."""
    wide: str | Sequence[Any] | Mapping[Any, Any]
    """The columns of ratings, if there are several: a pattern such as ``"{modality}_{reader}"``,
    a list of names, or a dict from each name to its reader or its ``(modality, reader)``."""
    truth_table: Any
    """A table of its own with ``case`` and ``truth``."""
    where: str | None
    """A condition that selects a file's rows, such as ``"site = 'A'"``."""
    pos_label: object
    """The truth that means diseased, unless that is 1, True or "yes"."""


class FreeResponseOptions(_Shared, total=False):
    """The keywords for tables of lesions and marks."""

    lesion: str
    weight: str | None


def check(given: Mapping[str, Any], known: Collection[str]) -> None:
    for name in given.keys() - set(known):
        if name not in ("count", "sample_weight", "cluster"):
            raise TypeError(f"unexpected keyword argument {name!r}")
        raise InputError(
            f"A reader study cannot honour {option(name)}: each case is one independent subject. "
            "Leave it out."
        )
    options.one_of("direction", given.get("direction", "higher"), ("higher", "lower"))
    options.one_of("nan_policy", given.get("nan_policy", "raise"), ("raise", "omit"))
