"""Simulated reader studies."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from math import nan
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from rocval import _core
from rocval.errors import InputError, option, quoted
from rocval.inputs import hypotheses, options
from rocval.inputs.containers import is_several
from rocval.inputs.options import real
from rocval.results import Table
from rocval.simulate.generators import MOST_PEOPLE, is_pair
from rocval.simulate.scenarios import with_errors
from rocval.statistics.progress import Progress

if TYPE_CHECKING:
    from rocval._core.readers import Size
    from rocval.readers import Study
    from rocval.readers.request import Covariance, Interval, Method
    from rocval.statistics.comparison import Alternative

_EFFECTS = ("reader", "modality_reader", "case", "modality_case", "reader_case", "error")
# By how strongly ratings of a case go together: the last four of those variances.
_OF_CASES = {"H": (0.3, 0.3, 0.2, 0.2), "L": (0.1, 0.1, 0.2, 0.6)}
# By separation, where readers vary much.
_OF_READERS = {0.75: 0.011, 1.5: 0.03, 2.5: 0.056}
_ALIKE_READERS = 0.0055


@dataclass(frozen=True)
class RoeMetz:
    """Roe and Metz's (1997) model: a rating is a sum of normal effects with these variances.

    ``separation`` says, for each modality, how much higher diseased cases are rated; one number
    is for two equal modalities. ``sd`` multiplies a diseased case's effects, as in Hillis (2012).

    Examples
    --------
    >>> model = RoeMetz.standard("HL", 1.5)
    >>> model.sample(5, (40, 60), rng=1)
    Rating study: 2 modalities, 5 readers, 100 cases (40 diseased, 60 normal), 1,000 readings
    >>> bool(0.03 < model.run(5, (40, 60), rng=1)["rejection"][0] < 0.08)
    True
    """

    separation: float | Sequence[float] = 1.5
    reader: float = 0.03
    modality_reader: float = 0.03
    case: float = 0.3
    modality_case: float = 0.3
    reader_case: float = 0.2
    error: float = 0.2
    sd: float = 1.0

    def __post_init__(self) -> None:
        given: Any = self.separation
        several = islice(given, 101) if is_several(given) else (given, given)
        vars(self)["separation"] = tuple(real("separation", it) for it in several)
        self._model()

    @classmethod
    def standard(cls, structure: str, separation: float) -> Self:
        """One of Roe and Metz's twelve null settings.

        ``structure`` is "HH", "HL", "LH" or "LL": high or low correlation between ratings of a
        case, then high or low variance among readers. ``separation`` is 0.75, 1.5 or 2.5.
        """
        options.one_of("structure", structure, ("HH", "HL", "LH", "LL"))
        if real("separation", separation) not in _OF_READERS:
            raise InputError(f"{option('separation', separation)} is not 0.75, 1.5 or 2.5.")
        readers = _OF_READERS[separation] if structure[1] == "H" else _ALIKE_READERS
        return cls(separation, readers, readers, *_OF_CASES[structure[0]])

    @property
    def auc(self) -> tuple[float, ...]:
        """Each modality's true AUC, averaged over all readers."""
        return tuple(self._model().areas())

    def sample(self, n_readers: int, size: tuple[int, int], rng: options.Rng = None) -> Study:
        """A fully crossed study. ``size`` is the numbers of diseased and of normal cases."""
        from rocval.readers import Study

        readers, (normal, diseased) = shape = _size(n_readers, size)
        ratings = self._model().ratings(shape, options.seed(rng))
        labels = np.indices((len(self.auc), readers, normal + diseased)).reshape(3, -1) + 1
        columns = dict(zip(("modality", "reader", "case"), labels, strict=True))
        return Study.from_frame(columns | {"truth": columns["case"] > normal, "rating": ratings})

    def run(
        self,
        n_readers: int,
        size: tuple[int, int],
        *,
        n_studies: int = 1000,
        covariance: Covariance | None = None,
        method: Method = "or",
        alternative: Alternative = "two-sided",
        margin: hypotheses.Margin = None,
        interval: Interval = "auto",
        confidence_level: float = 0.95,
        n_resamples: int | None = None,
        rng: options.Rng = None,
        progress: bool = True,
    ) -> Table:
        """Analyses the AUCs of many studies, with random readers and cases.

        The one row has the ``rejection`` rate at one minus the confidence level, and the share of
        tests that were ``undefined``; the first modality's ``auc``, ``auc_bias`` and
        ``auc_coverage``; and for the first difference the true ``difference``, its ``bias``,
        ``se``, ``estimated_se``, ``coverage`` and ``width``. The measures and their Monte Carlo
        errors are those of :func:`run`.
        """
        from rocval.readers.metrics import Metric
        from rocval.readers.request import Request

        studies, seed = options.whole_number("n_studies", n_studies, 2, 10**8), options.seed(rng)
        request = Request.checked(
            Metric("auc", "AUC"),
            covariance,
            method,
            None,
            hypotheses.checked(alternative, margin),
            interval,
            confidence_level,
            n_resamples,
            _core.child_seed(seed, studies) if str(covariance) == "bootstrap" else None,
        )
        with Progress(studies, "studies", progress) as advance:
            found = self._model().analyses(_size(n_readers, size), request, studies, seed, advance)
        pvalue, auc, auc_low, auc_high, *difference = found
        first, second, *_ = self.auc
        of_auc = _core.performance([auc, np.empty(0), auc_low, auc_high], first, nan)
        of_difference = _core.performance(difference, first - second, nan)
        row = (
            with_errors(_core.rejection(pvalue, 1 - request.level))
            | {"auc": first}
            | with_errors((it for it in of_auc if it[0] in ("bias", "coverage")), "auc_")
            | {"difference": first - second}
            | with_errors(it for it in of_difference if it[0] not in ("power", "undefined"))
        )
        notes = [f"{studies:,} studies, seed {seed}.", *request.hypothesis.notes()]
        if row["undefined"]:
            notes.append("Studies without a test or an interval are left out of those measures.")
        return Table._from_rows([row], notes)

    def _model(self) -> _core.readers.RoeMetz:
        variances = [real(name, getattr(self, name)) for name in _EFFECTS]
        return _core.readers.RoeMetz(vars(self)["separation"], variances, real("sd", self.sd))


def _size(n_readers: Any, size: Any) -> Size:
    if not is_pair(size):
        raise InputError(f"A size is (diseased, normal), not {quoted(size)}.")
    diseased, normal = (options.whole_number("size", n, 2, MOST_PEOPLE) for n in size)
    return options.whole_number("n_readers", n_readers, 1, 2000), (normal, diseased)
