"""What groups keep back unasked, so that no subtraction arrives at a few people's outcomes.

Blocks are judged by their number of observations, where ``min_cell`` judges cases and controls.
Given that option, it alone guards against subtraction.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from rocval import _core
from rocval.errors import option
from rocval.report.analysis.thinning import FEWEST_BETWEEN
from rocval.report.disclosure import blocks

if TYPE_CHECKING:
    from rocval._core.groups import Codes
    from rocval.inputs.groups import Grouping
    from rocval.report.analysis.assembly import Study
    from rocval.report.analysis.request import Plan
    from rocval.report.disclosure.blocks import Mask, People

_FEWEST = {"observations": FEWEST_BETWEEN, "clusters": 3}


class Withholding:
    def __init__(self, plan: Plan, study: Study, grouping: Grouping) -> None:
        self._codes, self._n_groups = grouping.codes, len(grouping.labels)
        *_, self._people, _, clusters = study.rows[0]
        self._ids = None if clusters is None else _core.groups.ranks(clusters)
        self._guards = plan.min_cell is None
        self.groups: dict[int, tuple[str, bool]] = {}
        """For each that is withheld: the reason, and whether it keeps its AUC and C."""
        sizes = self._sizes(self._codes, self._n_groups)
        for unit, own in reversed(sizes.items()):
            reason = (
                f"Too small: with fewer than {_FEWEST[unit]} {unit}, results would single people "
                "out."
            )
            too_small = np.flatnonzero(own < _FEWEST[unit]).tolist()
            self.groups |= dict.fromkeys(too_small, (reason, False))
        if self._guards and 0 < len(self.groups) < self._n_groups and self._are_few_together():
            self._cover(study, sizes["observations"])

    def cuts_shown(self, cells: Codes, cuts: list[int], are_asked_for: bool) -> Mask:
        """By group and cut. Two tables differ by the outcomes of the people between their cuts."""
        if are_asked_for or not self._guards or not cuts:
            return np.ones((self._n_groups, len(cuts)), dtype=bool)
        n_bands = len(cuts) + 1
        band_of_cell = np.digitize(np.arange(cells.max() + 1) // 2, cuts)
        places = self._codes.astype(np.intp) * n_bands + band_of_cell[cells]
        bands = np.bincount(places, self._people, self._n_groups * n_bands).reshape(-1, n_bands, 1)
        below = np.pad(bands.cumsum(axis=1), ((0, 0), (1, 0), (0, 0))).astype(np.float64)
        shown = blocks.nested_edges(below, ~self._are_withheld(), FEWEST_BETWEEN)[:, 1:-1]
        return shown | np.equal(cuts, 0)

    def _are_withheld(self) -> Mask:
        return np.isin(np.arange(self._n_groups), list(self.groups))

    def _sizes(self, codes: Codes, n_codes: int) -> dict[str, People]:
        sizes = {"observations": np.bincount(codes, self._people, n_codes)}
        if self._ids is not None:
            ids, n_ids = self._ids
            pairs, n_pairs = _core.groups.ranks(codes.astype(np.int64) * n_ids + ids)
            code_of_pair = np.empty(n_pairs, codes.dtype)
            code_of_pair[pairs] = codes
            sizes["clusters"] = np.bincount(code_of_pair, minlength=n_codes)
        return {unit: own.astype(np.float64) for unit, own in sizes.items()}

    def _are_few_together(self) -> bool:
        together = self._sizes(self._are_withheld().astype(np.uint32)[self._codes], 2)
        return any(own[1] < _FEWEST[unit] for unit, own in together.items())

    def _cover(self, study: Study, sizes: People) -> None:
        """One more group is enough. If it had one class, its lack of an AUC would show that."""
        classes = np.bincount(self._codes * 3 + study.classes(), minlength=3 * self._n_groups)
        has_one_class = (classes.reshape(-1, 3)[:, :2] == 0).any(axis=1)
        smallest = np.lexsort((sizes, has_one_class, self._are_withheld()))[0]
        reason = (
            "Its counts are withheld, or everyone minus the other groups would give the outcomes "
            "of those that are too small. Join those to another group or leave them out; or, for "
            f"your own use, give {option('min_cell', 1)}."
        )
        self.groups[int(smallest)] = reason, not has_one_class[smallest]
