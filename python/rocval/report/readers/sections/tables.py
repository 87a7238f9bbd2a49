"""The tables of a reader study."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from rocval.readers.concordance import MEASURES
from rocval.report.document import Block, Facts, Heading, Paragraph, Tabular
from rocval.report.readers.sections import cells, statements
from rocval.report.readers.sections.cells import name, rows
from rocval.results import Table, TestResult

if TYPE_CHECKING:
    from rocval.report.readers.model import ReaderReport


def _tabular(header: Sequence[str], body: Sequence[Sequence[str]], stubs: int = 1) -> Tabular:
    return Tabular(header, body, "<" * stubs + ">" * (len(header) - stubs))


def _notes(*sources: Any) -> Iterator[Block]:
    notes = dict.fromkeys(note for source in sources if source is not None for note in source.notes)
    yield from (Paragraph(note, is_note=True) for note in notes)


def by_reader(report: ReaderReport) -> Iterator[Block]:
    """A row a reader and a column a modality. Two modalities have their difference beside them."""
    found, algorithm = report.analysis, report.options["algorithm"]
    each, means = rows(found.readers), {row["modality"]: row for row in rows(found.modalities)}
    modalities = list(dict.fromkeys([*means, *(row["modality"] for row in each)]))
    cell = {(row["reader"], row["modality"]): row for row in each}
    paired = (
        {row["reader"]: row for row in rows(found.reader_differences)} if len(means) == 2 else {}
    )

    def shown(row: dict[str, Any] | None) -> str:
        if row is None:
            return ""
        number = (
            cells.difference(row["difference"])
            if "difference" in row
            else cells.value(row["value"])
        )
        return number if len(modalities) > 3 else f"{number} ({cells.interval(row)})"

    def line(label: str, own: Sequence[Any], difference: Any) -> list[str]:
        return [label, *map(shown, [*own, difference] if paired else own)]

    def of_reader(reader: Any, label: str) -> list[str]:
        return line(label, [cell.get((reader, m)) for m in modalities], paired.get(reader))

    body = [of_reader(r, name(r)) for r in report.study["readers"] if r != algorithm]
    body.append(
        line("Mean", list(map(means.get, modalities)), next(iter(rows(found.differences)), None))
    )
    if algorithm is not None:
        body.append(of_reader(algorithm, f"Algorithm ({name(algorithm)})"))
    titles = [
        _capital(statements.modality(m)) if not isinstance(m, str) else name(m) for m in modalities
    ]
    titles = titles if len(modalities) > 1 else [_capital(name(found.metric))]
    yield Heading(f"{_capital(found.metric)} by reader" + " and modality" * (len(modalities) > 1))
    yield _tabular(["Reader", *titles, *["Difference"] * bool(paired)], body)
    if len(modalities) <= 3:
        note = f"In brackets is the {statements.confidence(report)}."
        yield Paragraph(
            note + " The difference is first minus second." * bool(paired), is_note=True
        )
    else:
        yield _estimates(report, found.modalities, ["modality"])
    yield from _notes(found.modalities)


def _worded(source: str) -> str:
    return source.replace("_", " x ")


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def _estimates(report: ReaderReport, table: Table | None, labels: Sequence[str]) -> Tabular:
    """Means or differences, after the columns that say whose they are."""
    found, level = rows(table), statements.cut(report)
    is_tested = "difference" in found[0]
    pvalues = {"p": "pvalue", "Adjusted p": "adjusted_pvalue"}
    pvalues = dict(list(pvalues.items())[: is_tested * min(2, len(found))])

    def line(row: dict[str, Any]) -> list[str]:
        number = cells.difference(row["difference"]) if is_tested else cells.value(row["value"])
        return [
            *(name(row[label]) for label in labels),
            *(number, cells.small(row["se"]), cells.df(row["df"]), cells.interval(row)),
            *(cells.pvalue(row[column], level) for column in pvalues.values()),
        ]

    numbers = ["Difference" if is_tested else "Mean", "SE", "df", statements.confidence(report)]
    header = [*map(_capital, labels), *numbers, *pvalues]
    return _tabular(header, list(map(line, found)), len(labels))


def differences(report: ReaderReport) -> Iterator[Block]:
    table = report.analysis.differences
    if len(table):
        yield Heading("Differences between modalities")
        yield _estimates(report, table, ["first", "second"])
        if len(table) > 1:
            yield Paragraph("Each is first minus second. Limits are not adjusted.", is_note=True)
        yield from _notes(table)


def _tested(report: ReaderReport, test: TestResult) -> Iterator[Block]:
    result = f"{cells.statistic(test)}, {cells.p_is(test.pvalue, statements.cut(report))}"
    yield Facts([("Test", test.method), ("Result", result)])
    yield from _notes(test)


def test(report: ReaderReport) -> Iterator[Block]:
    found = report.analysis
    yield Heading("Analysis of variance" if found.anova is not None else "Test")
    if found.anova is not None:
        body = [
            [_worded(row["source"]), cells.df(row["df"])]
            + [cells.small(row[column]) for column in ("sum_of_squares", "mean_square")]
            for row in rows(found.anova)
        ]
        yield _tabular(["Source", "df", "Sum of squares", "Mean square"], body)
    if found.question != "null" or found.null == found.null:
        yield from _tested(report, found.test)


def algorithm(report: ReaderReport) -> Iterator[Block]:
    if (table := report.analysis.standalone) is not None:
        yield Heading("Readers minus the algorithm")
        yield _estimates(report, table, ["modality"])
        yield from _notes(table)


def groups(report: ReaderReport) -> Iterator[Block]:
    found = report.analysis
    if found.groups:
        yield Heading("Groups of readers")
        yield _estimates(report, found.groups, ["scope", "group"])
        if found.group_differences:
            yield _estimates(report, found.group_differences, ["scope", "first", "second"])
        yield from _notes(found.groups, found.group_differences)
        if found.group_test is not None and found.question != "groups":
            yield from _tested(report, found.group_test)


def agreement(report: ReaderReport) -> Iterator[Block]:
    if (found := report.agreement) is None:
        return
    labelled = [
        *((row, "between readers") for row in rows(found.between)),
        *((row, "within readers") for row in rows(found.within)),
        *((row, f"within reader {name(row['reader'])}") for row in rows(found.readers)),
    ]
    body = [
        [
            name(r["modality"]),
            whose,
            cells.value(r["value"]),
            cells.interval(r),
            f"{r['n_cases']:,}",
        ]
        for r, whose in labelled
    ]
    measure, limits = _capital(MEASURES[found.measure]), statements.confidence(report)
    yield Heading("Agreement")
    yield _tabular(["Modality", "Agreement", measure, limits, "Cases"], body, 2)
    yield from _notes(found)


def components(report: ReaderReport) -> Iterator[Block]:
    table = report.analysis.components
    labels = [column for column in ("first", "second", "component") if column in table.columns]
    body = [
        [*(name(row[x]) for x in labels[:-1]), _worded(row["component"]), cells.small(row["value"])]
        for row in rows(table)
    ]
    yield Heading("Variance components")
    yield _tabular([*map(_capital, labels), "Estimate"], body, len(labels))
    if (table["value"] < 0).any():
        yield Paragraph("These are estimates, and can be negative.", is_note=True)
    yield from _notes(table)
