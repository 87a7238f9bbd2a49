"""Weights under which a person who was assessed often counts no more than one assessed once."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from rocval import _core
from rocval.inputs import weights
from rocval.inputs.containers import for_core

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from rocval._core import Floats
    from rocval._core.groups import Codes
    from rocval.inputs.gate import Sample


def each_cluster_once(sample: Sample) -> Sample:
    """A cleaned sample, with each row's weight divided by its cluster's number of observations."""
    cluster, given = sample.design["cluster"], sample.design.get("sample_weight")
    values = 1 / _sizes(cluster.values, sample.people())
    if given is not None:
        values *= weights.as_floats(given)
    column = replace(cluster, values=values, categories=None, value_labels=None)
    return sample._replace(design=sample.design | {"sample_weight": column})


def again_in_groups(rows: _core.Rows, groups: Codes) -> _core.Rows:
    """Rows with those weights, so weighted that each cluster counts once in each of its groups."""
    outcome, scores, is_reversed, people, weight, cluster = rows
    assert weight is not None
    assert cluster is not None
    ids, n_ids = _core.groups.ranks(cluster)
    weight = weight * _sizes(ids, people) / _sizes(groups.astype(np.int64) * n_ids + ids, people)
    return outcome, scores, is_reversed, people, weight, cluster


def _sizes(ids: NDArray[Any], people: Floats | None) -> Floats:
    """For each row, how many observations have its id."""
    ranks, _ = _core.groups.ranks(for_core(ids))
    return np.bincount(ranks, people)[ranks].astype(np.float64, copy=False)
