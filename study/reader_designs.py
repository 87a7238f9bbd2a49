"""Null reader studies with marks, with fixed readers, and with readers who lack a modality."""

from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np

from rocval.readers import Study, analyze
from rocval.simulate import RoeMetz
from study.harness import Drawn, Grid, Row

MODELS = [("HH", 0.75), ("HL", 2.5), ("LH", 2.5), ("LL", 1.5)]
SIZES = [(25, 25), (50, 50)]


def fixed_readers(model, size, seed):
    """With no modality by reader effect, the modalities are equal for each reader too."""
    return analyze(replace(model, modality_reader=0).sample(5, size, seed), fixed="readers")


def lacking(first, second, model, size, seed):
    """``first`` and ``second`` are the readers of each modality."""
    table = model.sample(max(second), size, seed).to_table()
    reader = table["reader"]
    kept = np.where(table["modality"] == 1, np.isin(reader, first), np.isin(reader, second))
    return analyze({name: table[name][kept] for name in table})


def weighted_afroc(model, size, seed):
    """Each case has two sites for a false mark, and half of the diseased have two lesions.

    A site's rating is that of a case of the model, and is marked if it is above a half.
    """
    diseased, normal = size
    cases, ill = np.arange(diseased + normal), np.arange(diseased)
    case = np.concatenate([cases, cases, ill, ill[::2]])
    lesion = np.repeat([0, 1, 2], [2 * len(cases), diseased, len(ill[::2])])
    table = model.sample(5, (np.count_nonzero(lesion), 2 * len(cases)), seed).to_table()
    site = table["case"] - 1
    # The sites of one case are harder or easier together.
    rating = table["rating"] + np.random.default_rng(seed).normal(0, 0.5, len(cases))[case[site]]
    marks = {"modality": table["modality"], "reader": table["reader"], "rating": rating}
    marks |= {"case": case[site], "lesion": lesion[site]}
    truth = {
        "case": np.append(case[lesion > 0], cases[diseased:]),
        "lesion": np.append(lesion[lesion > 0], [0] * normal),
    }
    return analyze(Study.from_marks(truth, {name: it[rating > 0.5] for name, it in marks.items()}))


def with_margin(model, size, seed):
    """The first modality is worse by just the margin."""
    model = replace(model, separation=(model.separation[0] - 0.3, model.separation[0]))
    margin = model.auc[1] - model.auc[0]
    return analyze(model.sample(5, size, seed), alternative="greater", margin=margin)


def in_groups(model, size, seed):
    one = replace(model, separation=model.separation[:1]).sample(7, size, seed)
    return analyze(one, groups={reader: reader > 3 for reader in range(1, 8)})


ROWS = {
    "Non-inferiority, 5 readers": with_margin,
    "Groups of 3 and 4 readers": in_groups,
    "Weighted AFROC, 5 readers": weighted_afroc,
    "5 fixed readers": fixed_readers,
    "6 readers, of whom 1 lacks a modality": partial(lacking, range(1, 6), range(1, 7)),
    "9 readers, of whom 3 have both": partial(lacking, range(1, 7), range(4, 10)),
}


def cell(analysis, model, size):
    def draw(rng):
        return analysis(RoeMetz.standard(*model), size, int(rng.integers(2**63)))

    return Drawn(f"{model}, {size}", draw)


GRIDS = [
    Grid(
        [Row(name, lambda found: found.test, is_test=True)],
        [cell(analysis, *setting) for setting in product(MODELS, SIZES)],
        400,
    )
    for name, analysis in ROWS.items()
]
