"""What holds in every format, and what is particular to Word, Markdown and CSV."""

import csv
import io
import os
import subprocess
import sys
import zipfile
from dataclasses import dataclass
from html.parser import HTMLParser

import docx
import matplotlib
import pandas as pd
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

import rocval as rv
from rocval.cli.demo import demo_report
from rocval.report import document, formats
from rocval.report.figures import printable

AWKWARD = "=A1 <b>&amp; $x^$ \\ *a*|[b](c)\x1b\n"


@dataclass(frozen=True, repr=False, kw_only=True)
class Written(rv.Report):
    """A report of another kind, made of any blocks."""

    blocks: list
    findings: tuple = ()

    def _blocks(self):
        return [document.Title("Title"), *self.blocks]

    def _record(self):
        return {}


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, text):
        self.texts += filter(None, [text.strip()])


def from_markdown(report):
    return Page(MarkdownIt().enable(["table", "strikethrough"]).render(report.to_markdown()))


def from_word(report):
    return docx.Document(io.BytesIO(formats.encoded(report, "docx")))


def word_text(file):
    return [text.text for text in file.element.xpath("//w:t")]


TEXT_OF = {
    "text": lambda report: report.to_text().split(),
    "markdown": lambda report: from_markdown(report).texts,
    "html": lambda report: Page(report.to_html()).texts,
    "docx": lambda report: word_text(from_word(report)),
}


@pytest.fixture(scope="module")
def awkward():
    data = {"y": [0, 1] * 30, AWKWARD: [AWKWARD] * 25 + ["b"] * 20 + ["@c"] * 15}
    return rv.validate("y", AWKWARD, "@c", data=data, levels=[AWKWARD, "b", "@c"])


@pytest.mark.parametrize("format_", TEXT_OF)
def test_each_document_has_the_findings_the_grid_and_what_was_run(jungle, format_):
    said = " ".join(" ".join(TEXT_OF[format_](jungle)).split())

    for landmark in (
        "Of 100 people rated high risk, 83 had the outcome (79 to 85)",
        "Rated high risk 475 100 575",
        "Positive predictive value (PPV) 82.6% 79.3% to 85.5%",
        "Sensitivity 95.0%",
        "Limitation: It follows the base rate",
        "(DeLong et al. 1988)",
        "Biometrics 44, 837-845",
        f"rocval {rv.__version__}",
        "cutoff=1, confidence_level=0.95",
    ):
        _, found, said = said.partition(landmark)
        assert found == landmark


@pytest.mark.parametrize("format_", TEXT_OF)
def test_users_text_stays_text(awkward, format_):
    said = " ".join(TEXT_OF[format_](awkward))

    assert f"Predictive validity of {AWKWARD!r} for 'y'" in said
    assert "\x1b" not in said


def test_a_figure_shows_a_name_as_it_was_typed():
    name = r"_$\x^$ <b> 得点"
    report = rv.validate([0, 1] * 10, {name: [1, 2] * 10})

    assert f"\N{ZERO WIDTH SPACE}{name} (AUC 1)" in Page(report.to_html()).texts
    assert from_word(report).inline_shapes


def test_the_same_input_gives_the_same_bytes_in_another_process(tmp_path):
    script = (
        "import matplotlib, sys, time; from rocval.cli.demo import demo_report\n"
        "matplotlib.rcParams.update({'font.size': 20, 'text.usetex': True})\n"
        "time.time = lambda: 1e9\n"
        "for path in sys.argv[1:]: demo_report().save(path)"
    )
    paths = {tmp_path / f"a{ending}": name for ending, name in formats.BY_ENDING.items()}
    environment = os.environ | {"PYTHONHASHSEED": "7", "ROCVAL_NUM_THREADS": "1"}

    subprocess.run([sys.executable, "-c", script, *paths], check=True, env=environment)

    report, settings = demo_report(), dict(matplotlib.rcParams.copy().find_all("font|svg"))
    assert [n for path, n in paths.items() if path.read_bytes() != formats.encoded(report, n)] == []
    assert settings == dict(matplotlib.rcParams.find_all("font|svg"))


def test_formats_without_figures_load_no_library_for_them():
    script = (
        "import sys; from rocval.cli.demo import demo_report\n"
        "r = demo_report(); r.to_text(), r.to_markdown(), r.to_csv(), r.to_json()\n"
        "print(*{'matplotlib', 'jinja2', 'docx', 'rocval.plot'} & sys.modules.keys())"
    )

    assert subprocess.check_output([sys.executable, "-c", script]).strip() == b""


def test_a_heading_goes_where_its_figures_go():
    picture = document.Figure("Caption", "A line", lambda ax: ax.plot([0, 1]))
    report = Written(
        blocks=[
            *(document.Heading("Pictures"), document.Heading("First", 2), picture),
            *(document.Heading("Words"), document.Heading("Second", 2), document.Paragraph("x")),
        ]
    )

    assert from_markdown(report).texts == ["Title", "Words", "Second", "x"]
    assert {"Pictures", "First", "Figure 1.", "Caption"} <= set(Page(report.to_html()).texts)


def test_a_row_with_only_a_name_heads_the_rows_below():
    report = Written(blocks=[document.Tabular(["", "p"], [["Pair", ""], ["AUC", "1"]], "<>")])

    assert ("th", {"colspan": "2", "class": "rv-l rv-subhead"}) in Page(report.to_html()).tags
    styles = [cell.paragraphs[0].style.name for cell in from_word(report).tables[0].column_cells(0)]
    assert styles == ["Table Heading", "Table Heading", "Table Text"]


def test_word_has_real_headings_tables_and_pictures(jungle):
    file = from_word(jungle)

    styles = {paragraph.text: paragraph.style.name for paragraph in file.paragraphs}
    assert (styles["Methods"], styles["References"]) == ("Heading 1", "Heading 2")
    assert [[cell.text for cell in row.cells] for row in file.tables[0].rows] == [
        ["People", "Cases", "Controls", "All"],
        ["Rated high risk", "475", "100", "575"],
        ["Rated low risk", "25", "400", "425"],
    ]
    page = file.sections[0]
    for table in file.tables:
        assert table.rows[0]._tr.xpath("w:trPr/w:tblHeader")
        assert sum(c.width for c in table.columns) <= page.page_width - 2 * page.left_margin
    assert "AUC 0.875" in file.inline_shapes[0]._inline.docPr.get("descr")
    assert len(file.inline_shapes) == jungle.to_html().count("<svg") == 3


def test_word_names_no_author_and_no_date():
    content = formats.encoded(Written(blocks=[]), "docx")

    properties = docx.Document(io.BytesIO(content)).core_properties
    assert (properties.title, properties.author, properties.created) == ("Title", "", None)
    assert {part.date_time[0] for part in zipfile.ZipFile(io.BytesIO(content)).infolist()} == {1980}


def test_word_takes_a_long_title_and_a_wide_table():
    wide = document.Tabular(["x" * 300] * 12, [["1"] * 12], "<" * 12)

    file = from_word(Written(blocks=[document.Title("y" * 300), wide]))

    assert sum(column.width for column in file.tables[0].columns) <= docx.shared.Cm(17.01)


@given(st.text("\\`*_[]()<>|#&~!-+=:.1a \n\x00", min_size=1, max_size=12).map(str.strip))
@example("1. a")
@example("- a")
@example("<http://a.b>")
@example("&lt; _a_ a_a_a __")
def test_markdown_reads_no_text_as_markup(text):
    text = text or "a"
    blocks = [
        *(document.Heading(text), document.Paragraph(text), document.Bullets([text])),
        document.Tabular([text], [[text]], "<", text),
    ]

    page = from_markdown(Written(blocks=blocks))

    assert page.texts == ["Title", *[printable(text)] * 6]
    assert " ".join(tag for tag, _ in page.tags) == "h1 h2 p ul li p table thead tr th tbody tr td"


def test_csv_gives_back_the_exact_numbers(continuous):
    outcome, score = continuous(300)
    report = rv.validate(outcome, -score, -0.25, rng=7)

    frame = pd.read_csv(io.StringIO(report.to_csv()))

    columns = ["name", "value", "se", "low", "high"]
    pd.testing.assert_frame_equal(
        frame[columns], report.indicators.to_pandas()[columns], rtol=1e-14
    )
    assert frame["value"].min() < 0
    assert set(frame["threshold"].dropna()) == {-0.25}
    assert set(frame["version"]) == {rv.__version__}
    assert '"seed": 7' in frame["options"][0]


def test_csv_tells_infinite_from_undefined(static99):
    rows = {row["name"]: row for row in csv.DictReader(static99.to_csv().splitlines())}

    assert (rows["nsd"]["high"], rows["ppv"]["value"]) == ("inf", "")


@pytest.mark.parametrize(
    ("name", "written"),
    [
        *((name, f"'{name}") for name in ("=1+1", "+a", "-a", "@a", " =a", "\uff1da", "-1+1")),
        ("\t=a", r"\t=a"),
        ("a;=b", "a;'=b"),
        ("a-b, c", "a-b, c"),
        ("-1", "-1"),
    ],
)
def test_csv_holds_no_formula(name, written):
    data = {"y": [0, 1], name: ["low", name]}

    report = rv.validate("y", name, name, data=data, levels=["low", name])

    last = list(csv.DictReader(report.to_csv().splitlines()))
    assert {row["score"] for row in last} == {written}
    assert {row["threshold"] for row in last} == {written, ""}
