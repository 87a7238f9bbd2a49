"""Small studies, and each of the ways in which people save them."""

from itertools import product

import numpy as np
import openpyxl
import pandas as pd

# Two normal cases, one with two lesions and one with one. Only the first lesion of A is found.
TRUTH = {"case": ["n1", "n2", "A", "A", "B"], "lesion": [0, 0, 1, 2, 1]}
MARKS = {"reader": [1] * 3, "case": ["n1", "A", "B"], "lesion": [0, 1, 1], "rating": [3, 4, 2]}


def ratings(readers=3, cases=12, seed=0, modalities=("CT", "MRI")):
    """Fully crossed, with the normal cases first."""
    frame = pd.DataFrame(
        product(modalities, range(1, readers + 1), range(1, cases + 1)),
        columns=["modality", "reader", "case"],
    )
    frame["truth"] = (frame["case"] > cases // 2).astype(int)
    noise = np.random.default_rng(seed).integers(1, 5, len(frame))
    return frame.assign(rating=noise + frame["truth"])


def free_response(seed=0, readers=3, cases=10):
    """The truth and the marks. Weights differ, and some lesions and cases have no mark."""
    rng = np.random.default_rng(seed)
    truth = []
    for case in range(1, cases + 1):
        weights = [[0], [1], [0.25, 0.75], [0], [0.5, 0.25, 0.25]][case % 5]
        truth += [(case, (i + 1) * (w > 0), w) for i, w in enumerate(weights)]
    marks = []
    for modality, reader in product(("CT", "MRI"), range(1, readers + 1)):
        found = [(case, lesion) for case, lesion, _ in truth if lesion and rng.random() < 0.7]
        false = [(case, 0) for case in rng.integers(1, cases + 1, cases // 2).tolist()]
        marks += [
            (modality, reader, *m, int(rng.integers(1, 5)) + (m[1] > 0)) for m in found + false
        ]
    return (
        pd.DataFrame(truth, columns=["case", "lesion", "weight"]),
        pd.DataFrame(marks, columns=["modality", "reader", "case", "lesion", "rating"]),
    )


def as_wide(frame, name="{modality}_reader{reader}"):
    names = [name.format(**row) for row in frame.to_dict("records")]
    wide = frame.assign(name=names).pivot(index=["case", "truth"], columns="name", values="rating")
    return wide.reset_index().rename_axis(columns=None)


def as_imrmc(frame):
    cases = frame.drop_duplicates("case")
    diseased = cases["truth"].sum()
    sizes = len(cases) - diseased, diseased, frame["reader"].nunique(), frame["modality"].nunique()
    lines = ["A study", *map("{}: {}".format, ("N0", "N1", "NR", "NM"), sizes), "BEGIN DATA:"]
    lines += [f"-1,{row.case},truth,{row.truth}" for row in cases.itertuples()]
    lines += [f"{r.reader},{r.case},{r.modality},{r.rating}" for r in frame.itertuples()]
    return "\n".join(lines) + "\n"


def as_lrc(frame, directions="L L"):
    lines = ["A study"]
    for reader, own in frame.groupby("reader"):
        lines.append(str(reader))
        if len(lines) == 2:
            lines += [" ".join(f'"{m}"' for m in sorted(set(own["modality"]))), directions]
        for _, block in own.groupby("truth"):
            table = block.pivot(index="case", columns="modality", values="rating")
            lines += [f"  {'  '.join(map(str, row))}  Case {k}" for k, *row in table.itertuples()]
            lines.append("*")
    return "\n".join([*lines, "#", ""])


def jafroc_sheets(truth, marks, paradigm=None):
    """The old layout or, with a paradigm, the new."""
    lesions = [["CaseID", "LesionID", "Weight"], *truth.astype(object).values.tolist()]
    if paradigm:
        lists = [",".join(map(str, sorted(set(marks[role])))) for role in ("reader", "modality")]
        lesions = [[*row, *lists] for row in lesions]
        lesions[0][3:] = "ReaderID", "ModalityID", "Paradigm"
        lesions[1].append(paradigm)
        lesions[2].append("FCTRL")
    rows = marks[["reader", "modality", "case", "lesion", "rating"]].astype(object).values.tolist()
    start = ["ReaderID", "ModalityID", "CaseID"]
    return {
        "TP": [[*start, "LesionID", "TP_Rating"], *(row for row in rows if row[3])],
        "FP": [[*start, "FP_Rating"], *([*row[:3], row[4]] for row in rows if not row[3])],
        "Truth": lesions,
    }


def as_marks(frame):
    """A rating or LROC study as JAFROC writes it."""
    cases = frame.drop_duplicates("case")
    truth = pd.DataFrame({"case": cases["case"], "lesion": cases["truth"], "weight": 0})
    return truth, frame.assign(lesion=frame["truth"] * frame.get("localized", 1))


def save_workbook(sheets, path):
    book = openpyxl.Workbook(write_only=True)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path
