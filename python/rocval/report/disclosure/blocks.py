"""Which cut-offs and which groups can be shown, given the true counts."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import NDArray

People: TypeAlias = "NDArray[np.float64]"
Mask: TypeAlias = "NDArray[np.bool_]"


def is_small(people: People, least: int) -> Mask:
    return (people > 0) & (people < least)


def between(below: People, edges: Sequence[int]) -> People:
    """The people between neighbouring edges. ``below[..., edge, class]`` has those under each."""
    return np.diff(below[..., sorted(edges), :], axis=-2)


def edges_to_show(below: People, wanted: Iterable[int], least: int) -> list[int]:
    """The two ends, then each wanted edge in turn unless it would leave a small count in a band."""
    shown = [0, below.shape[-2] - 1]
    for edge in dict.fromkeys(wanted):
        if edge not in shown:
            around = max(e for e in shown if e < edge), edge, min(e for e in shown if e > edge)
            if not is_small(between(below, around), least).any():
                shown.append(edge)
    return shown


def groups_to_show(counts: People, among: Mask, least: int, *, are_sizes: bool = False) -> Mask:
    """The groups that have no small count, less those needed to cover for the others.

    Everyone minus the groups shown gives the sum of the rest, so that sum may have no small count
    either. The smallest groups that mend it are hidden too.
    """
    counts = counts.reshape(len(counts), -1)
    shown, sizes = among & ~is_small(counts, least).any(axis=1), counts.sum(axis=1)
    while True:
        # Every group holds somebody, so a sum of sizes must be larger than that alone explains.
        known = max(int((~shown).sum()) - 1, 0) if are_sizes else 0
        lacking = is_small(counts[~shown].sum(axis=0), least + known)
        helpers = np.flatnonzero(shown & counts[:, lacking].any(axis=1))
        if not len(helpers):
            return shown
        shown[helpers[sizes[helpers].argmin()]] = False


def shared_edges(
    below: People, wanted: Sequence[int], among: Mask, least: int
) -> tuple[list[int], Mask]:
    """One set of edges, and the groups that show all of them. The other groups show none.

    If each group had its own, the sums of those hidden at one edge and at the next could differ
    by a few people. Of the sets that suit the largest groups, this is the one that shows most.
    """
    largest = np.flatnonzero(among)[np.argsort(-below[among, -1].sum(axis=1), kind="stable")]
    tried = [sorted({0, *wanted, below.shape[1] - 1})]
    tried += [
        edges_to_show(below[largest[: len(largest) >> halvings]], wanted, least)
        for halvings in range(len(largest).bit_length())
    ]
    offers = [(edges, groups_to_show(between(below, edges), among, least)) for edges in tried]
    return max(offers, key=lambda offer: (len(offer[0]) - 2) * np.count_nonzero(offer[1]))


def nested_edges(below: People, among: Mask, least: int) -> Mask:
    """By group and edge, whether it is shown. Smaller groups show some of the larger ones' edges.

    The groups that can show every edge do. What they leave is an "everyone" with no small count,
    in which the next groups share fewer edges, and so on.
    """
    shown, rest = np.zeros(below.shape[:2], dtype=bool), np.arange(len(below))
    edges = list(range(below.shape[1]))
    tier = groups_to_show(between(below, edges), among, least)
    while True:
        shown[rest[tier, None], edges] = True
        if not among[rest := rest[~tier]].any():
            return shown
        edges, tier = shared_edges(below[rest], edges, among[rest], least)
        if len(edges) == 2 or not tier.any():
            return shown
