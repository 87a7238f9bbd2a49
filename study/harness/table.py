"""Each subject's results as a file, and the manual's table made of them all."""

import csv
from itertools import takewhile
from pathlib import Path
from statistics import fmean

from study.harness.grid import HIGHEST_MEAN, goal

RESULTS = Path(__file__).parents[1] / "results"
PAGE = Path(__file__).parents[2] / "docs" / "coverage.md"
HEADER = (
    "| Default | | Worst | Mean | Misses | Customary | Worst | Mean "
    "| Cells | Studies a cell | Cells rerun | No answer |"
)


def summary(findings):
    """Of the rows of one name. Shares are those that held, for a test too."""
    worst = min(findings, key=lambda finding: finding.held)
    others = [finding.customary for finding in findings if finding.customary is not None]
    return {
        "name": worst.row.name,
        "kind": "rejects" if worst.row.is_test else "covers",
        "worst": f"{worst.held:.5f}",
        "mean": f"{fmean(finding.held for finding in findings):.5f}",
        "customary": worst.row.customary,
        "customary_worst": f"{min(others):.5f}" if others else "",
        "customary_mean": f"{fmean(others):.5f}" if others else "",
        "cells": len(findings),
        "studies": min(finding.n_studies for finding in findings),
        "rerun": sum(finding.is_rerun for finding in findings),
        "rerun_studies": min(finding.n_if_rerun for finding in findings),
        "unanswered": f"{1 - fmean(finding.answered for finding in findings):.3f}",
        "worst_cell": f"{worst.cell} {worst.row.part}".strip(),
    }


def read(subject):
    path = RESULTS / f"{subject}.csv"
    return list(csv.DictReader(path.read_text("utf-8").splitlines())) if path.exists() else []


def save(subject, results):
    with (RESULTS / f"{subject}.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, results[0], lineterminator="\n")
        writer.writeheader()
        writer.writerows(results)


def line(result):
    is_test = result["kind"] == "rejects"

    def percent(column):
        return result[column] and f"{100 * abs(is_test - float(result[column])):.1f}"

    misses = {
        "**level**": float(result["worst"]) < goal(is_test) - 1e-9,
        "wide": float(result["mean"]) > HIGHEST_MEAN,
    }
    cells = [
        *(result["name"], result["kind"], percent("worst"), percent("mean")),
        ", ".join(miss for miss, is_so in misses.items() if is_so),
        result["customary"] if result["customary_worst"] else "",
        *(percent("customary_worst"), percent("customary_mean")),
        *(result["cells"], f"{int(result['studies']):,}", _reruns(result)),
        f"{float(result['unanswered']):.0%}" if float(result["unanswered"]) > 0.005 else "",
    ]
    return f"| {' | '.join(map(str, cells))} |"


def _reruns(result):
    return f"{result['rerun']} at {int(result['rerun_studies']):,}" if int(result["rerun"]) else ""


def page(subjects):
    """The manual's page, with its table as the saved results have it."""
    before, after = PAGE.read_text("utf-8").split(HEADER)
    lines = [HEADER, "|---" * (HEADER.count("|") - 1) + "|"]
    for subject, title in subjects.items():
        results = read(subject)
        lacking = "" if results else ": not measured yet"
        lines += [
            f"| **{title}** ([designs](../study/{subject}.py)){lacking} |",
            *map(line, results),
        ]
    after = after.split("\n")[1:]
    old = len(list(takewhile(lambda text: text.startswith("|"), after)))
    return before + "\n".join(lines + after[old:])
