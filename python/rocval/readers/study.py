"""Who rated which case under which modality, and how."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Set
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal, Unpack, get_args

import numpy as np

from rocval.errors import InputError, listed, plural, quoted
from rocval.inputs.containers import is_missing, is_several
from rocval.inputs.labels import fold
from rocval.inputs.options import one_of
from rocval.inputs.sources import as_file
from rocval.readers import free_response, layouts, selection
from rocval.readers.labels import Codes, named, plain
from rocval.readers.options import FreeResponseOptions, StudyOptions
from rocval.readers.parts import Flags, Marks, Readings
from rocval.readers.ratings import RatingScale
from rocval.results import Table
from rocval.results.base import read_only, same, with_notes

Paradigm = Literal["roc", "lroc", "froc"]
Role = Literal["modality", "reader", "occasion", "group"]

_PARADIGMS = {"roc": "Rating", "lroc": "LROC", "froc": "Free-response"}


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Study:
    """A reader study: labels, and arrays of codes that index them.

    Make one with :func:`read`, :meth:`from_frame` or :meth:`from_marks`.
    """

    modalities: tuple[Any, ...]
    readers: tuple[Any, ...]
    cases: tuple[Any, ...]
    occasions: tuple[Any, ...] = (1,)
    groups: tuple[Any, ...] = ()
    """The groups of readers, if there are any."""
    truth: Flags
    """For each case, whether it is diseased."""
    reader_group: Codes | None = None
    readings: Readings
    marks: Marks | None = None
    n_dropped: int = 0
    """Rows left out for a missing value."""
    notes: tuple[str, ...] = ()
    _scale: RatingScale = field()

    def __post_init__(self) -> None:
        for value in self._values():
            if isinstance(value, np.ndarray):
                read_only(value)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.__post_init__()

    @classmethod
    def from_frame(cls, data: Any, **study_options: Unpack[StudyOptions]) -> Study:
        """From a long table, with a row for each reading. A reading not made has no row.

        The columns are ``reader``, ``case``, ``truth`` and ``rating``, and if there are any
        ``modality``, ``occasion``, ``group`` and ``localized``. Keywords give other names, or
        with ``wide`` the columns of a table that has several ratings in a row.

        >>> Study.from_frame(
        ...     {"who": list("AABB"), "case": [1, 2, 1, 2], "truth": [0, 1, 0, 1],
        ...      "rating": [1, 4, 2, 5]},
        ...     reader="who",
        ... )
        Rating study: 1 modality, 2 readers, 2 cases (1 diseased, 1 normal), 4 readings
        """
        return cls(**layouts.from_data(data, study_options))

    @classmethod
    def from_marks(
        cls,
        truth: Any,
        marks: Any,
        readings: Any = None,
        **study_options: Unpack[FreeResponseOptions],
    ) -> Study:
        """From the tables of a free-response study.

        Parameters
        ----------
        truth
            ``case``, ``lesion`` and perhaps ``weight``: a row for each lesion, and one with
            lesion 0 for each normal case.
        marks
            ``modality``, ``reader``, ``case``, ``lesion`` and ``rating``: a row for each mark,
            with lesion 0 for a false one.
        readings
            ``modality``, ``reader`` and ``case``: who read what. Without it, every reader who
            made a mark read every case under every modality.
        """
        return cls(**free_response.from_data(truth, marks, readings, study_options))

    @property
    def paradigm(self) -> Paradigm:
        if self.marks is not None:
            return "froc"
        return "roc" if self.readings.localized is None else "lroc"

    @property
    def n_diseased(self) -> int:
        return int(np.count_nonzero(self.truth))

    @property
    def n_normal(self) -> int:
        return len(self.cases) - self.n_diseased

    def threshold(self, rating: object) -> float:
        """A cut-off in the user's units, as the least of ``readings.rating`` that is positive."""
        return self._scale.threshold(rating)

    def index(self, what: Role, label: object) -> int:
        """The code of a label, which may be typed in another letter case."""
        one_of("what", what, get_args(Role))
        labels: tuple[Any, ...] = getattr(self, "modalities" if what == "modality" else what + "s")
        is_label = isinstance(label, Hashable) and not is_missing(label)
        for form in (lambda label: repr(plain(label)), fold) if is_label else ():
            found = [code for code, known in enumerate(labels) if form(known) == form(label)]
            if len(found) == 1:
                return found[0]
        known = (
            f"Choose from {listed(map(quoted, labels), 20, 'or')}." if labels else "It has none."
        )
        raise InputError(f"The study has no {what} {quoted(label)}. {known}")

    def select(
        self, *, modalities: Any = None, readers: Any = None, occasions: Any = None
    ) -> Study:
        """The part of the study with these labels: a list of them, or one.

        Modalities take the order of their list, which sets the sign of each difference.
        """
        rows, codes = np.ones(len(self.readings.case), bool), {}
        wanted: dict[Role, Any] = {"modality": modalities, "reader": readers, "occasion": occasions}
        for role, labels in wanted.items():
            if labels is not None:
                found = [
                    self.index(role, it) for it in (labels if is_several(labels) else [labels])
                ]
                codes[role] = sorted(found) if isinstance(labels, Set) else found
                rows &= np.isin(getattr(self.readings, role), found)
        if not rows.any():
            raise InputError("The selection leaves no readings. Select more.")
        order = list(dict.fromkeys(codes.get("modality", range(len(self.modalities)))))
        if rows.all() and order == sorted(order):
            return self
        return replace(self, **selection.kept(self, rows, order))

    def _labels(self) -> tuple[list[str], list[str]]:
        """The modalities and the readers, for the core's messages."""
        return list(map(quoted, self.modalities)), list(map(quoted, self.readers))

    def to_table(self) -> Table:
        """The readings as a long table. A free-response reading is rated by its highest mark."""
        readings = self.readings

        columns = {
            "modality": named(self.modalities, readings.modality),
            "reader": named(self.readers, readings.reader),
            "case": named(self.cases, readings.case),
            "truth": self.truth[readings.case].astype(np.int64),
            "rating": self._scale.decode(readings.rating),
        }
        if len(self.occasions) > 1:
            columns["occasion"] = named(self.occasions, readings.occasion)
        if self.reader_group is not None:
            columns["group"] = named(self.groups, self.reader_group[readings.reader])
        if readings.localized is not None:
            columns["localized"] = readings.localized.astype(np.int64)
        return Table(columns, self.notes)

    def to_dict(self) -> dict[str, Any]:
        """The labels and the numbers of cases, readings and marks, as plain Python values."""
        summary = {
            "paradigm": self.paradigm,
            "modalities": list(self.modalities),
            "readers": list(self.readers),
            "occasions": list(self.occasions),
            "groups": list(self.groups),
            "n_normal": self.n_normal,
            "n_diseased": self.n_diseased,
            "n_readings": len(self.readings.case),
            "n_dropped": self.n_dropped,
        }
        if (marks := self.marks) is not None:
            summary["n_lesions"] = len(marks.lesion_weight)
            summary["n_lesion_marks"] = int(np.count_nonzero(marks.lesion_rating > -np.inf))
            summary["n_false_marks"] = len(marks.false_rating)
        return {**summary, "notes": list(self.notes)}

    def _values(self) -> Iterator[object]:
        for value in (getattr(self, each.name) for each in fields(self)):
            yield from value if isinstance(value, Readings | Marks) else [value]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Study):
            return NotImplemented
        alike = (self.paradigm, self.groups) == (other.paradigm, other.groups)
        return alike and all(map(same, self._values(), other._values()))

    def __repr__(self) -> str:
        parts = [
            plural(len(self.modalities), "modality", "modalities"),
            plural(len(self.readers), "reader"),
            f"{plural(len(self.cases), 'case')} ({self.n_diseased:,} diseased, "
            f"{self.n_normal:,} normal)",
        ]
        if self.marks is not None:
            parts.append(plural(len(self.marks.lesion_weight), "lesion"))
        if len(self.occasions) > 1:
            parts.append(plural(len(self.occasions), "occasion"))
        parts.append(plural(len(self.readings.case), "reading"))
        return with_notes(f"{_PARADIGMS[self.paradigm]} study: {', '.join(parts)}", self.notes)


def as_study(study: Any, **options: Unpack[StudyOptions]) -> Study:
    """What a function was given as its study: a :class:`Study`, a long frame or a file."""
    if isinstance(study, Study):
        if options:
            raise InputError(
                f"The study is already made, so {listed(options)} can no longer apply. Give "
                "that where the study is read."
            )
        return study
    if as_file(study) is not None:
        from rocval.readers.formats import read

        return read(study, **options)
    return Study.from_frame(study, **options)
