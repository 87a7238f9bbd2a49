import gzip

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from rocval.inputs.files import File, read_rows

CLEAN = "y,s,note\nsüß €,0.5,a\nwell,12.75,b\n"
EXPECTED = [["süß €", "well"], [0.5, 12.75]]
SAVED_AS = {
    "clean": CLEAN,
    "no last newline": CLEAN.rstrip(),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": 'y,s\nsüß €,"0,5"\nwell,"12,75"\n',
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    **{name: CLEAN.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-be", "cp1252")},
    "gzip": gzip.compress(CLEAN.encode()),
    "gzip of utf-16": gzip.compress(CLEAN.encode("utf-16")),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "cr cr lf": CLEAN.replace("\n", "\r\r\n"),
    "mixed line ends": CLEAN.replace("\n", "\r\n", 1),
    "titles": 'Study,,\n"Two\nlines"\n\n"Final" export; 5" disk\n' + CLEAN,
    "empty rows": "\n" + CLEAN.replace("\n", "\n\n,,\n , ,\n"),
    "lines of spaces": CLEAN.replace("\n", "\n  \n,\n"),
    "spaces": CLEAN.replace(",", " ,\N{NO-BREAK SPACE}"),
    "trailing delimiters": CLEAN.replace("\n", ",\n"),
    "trailing delimiter in the header": CLEAN.replace("\n", ",\n", 1),
    "trailing delimiters in the rows": "y,s\nsüß €,0.5,\nwell,12.75, ,\n",
    "quotes": '"y","s","note"\n"süß €","0.5","a, ""b""\nc"\n"well","12.75",""\n',
    "padded quotes": '"y" ,  "s"\n  "süß €" , "0.5"\n"well",   "12.75" \n',
    "names in capitals": CLEAN.replace("y,s", "Y,S"),
    "row names": ",y,s\n0,süß €,0.5\n1,well,12.75\n",
    "other names repeated": "x,y,x,s\n,süß €,,0.5\n,well,,12.75\n",
    "a long note": CLEAN.replace(",a", "," + "a" * 500_000),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_reads_a_file_as_people_save_it(write, read, form):
    assert read(write(SAVED_AS[form])) == EXPECTED


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("\n \n", "is empty"),
        ("y,s\na,1\nb\n", "line 3 of .* has 1 cell, but the header has 2"),
        ("t\n\ny,s\na,1\nb,0,5\n", "line 5 of .* has 3 cells, but the header has 2"),
        ('y,s,n\na,1,"x\nb,2,y\n', "a quote on line 2 of .* is not closed"),
        ('y,s,n\na,1,"x\nb,2,"y"\n', "a quote on line 2 of .* is not closed"),
        ('y,s,"n" x\na,1,2\n', "a quote on line 1 of .* is not closed"),
        ('"Study\ny,s\na,1\n', "a quote on line 1 of .* is not closed"),
        ("y,s,s \na,1,2\n", "columns 2 and 3 of .* share the name 's'"),
        ("Title\ny,S1\na,1\n", "no column 's'. Did you mean 'S1'"),
        ("Title\nill;risk\n0,5;1,5\n", "no column 'y'. Choose from 'ill' and 'risk'"),
        (b"PK\x03\x04" + bytes(range(32)) * 9, "unpack it if it is an archive"),
        (gzip.compress(CLEAN.encode())[:-9], "damaged or incomplete gzip"),
        pytest.param("y,s\na," + "1" * 3_000_000, "line 2 .* limit of 2,000,000", id="long"),
        pytest.param(
            "y,s\n" + "a,1\n" * 200 + "a," + "1" * 3_000_000, "line 202 .* limit", id="long, late"
        ),
    ],
)
def test_a_broken_file_is_refused_with_its_cause(write, read, content, message):
    with pytest.raises(ValueError, match=message):
        read(write(content))


def test_an_endless_last_line_is_not_dropped(write, refusal):
    assert "line 202 " in refusal(write("y,s\n" + "a,1\n" * 200 + "a" * 40_000_000))


def test_a_header_alone_gives_empty_columns(write, read):
    assert read(write("y,s\n")) == [[], []]


def test_a_row_with_only_other_columns_is_missing_not_skipped(write, read):
    assert read(write("id,y,s\n1,a,2\n,,\n2,,\n")) == [["a", None], [2, None]]


def test_odd_column_names(write, read):
    path = write('"it\'s ""x""; --","risk\n(%)",e\N{COMBINING ACUTE ACCENT},a,A\n1,2,3,4,5\n')
    names = ['it\'s "x"; --', "risk\n(%)", "é", "A", "a"]
    assert read(path, [(name, "number") for name in names]) == [[1], [2], [3], [5], [4]]


def test_a_named_encoding_is_used(write, read, refusal):
    path = write("y,s\nłagodny,1\n".encode("cp1250"))
    assert read(path, encoding="cp1250") == [["łagodny"], [1]]
    assert "encoding=" in refusal(path, encoding="utf-8")
    assert "not a known encoding" in refusal(path, encoding="zip")


def test_text_past_the_encoding_sample(write, read, refusal, monkeypatch):
    monkeypatch.setattr("rocval.inputs.files.text._ENCODING_SAMPLE", 100)
    content = "y,s\n" + "a,1\n" * 9000 + "ü,2\n"
    assert read(write(content))[0][-1] == "ü"
    assert "encoding=" in refusal(write(content.encode("cp1252")))


def test_files_of_a_pattern_may_differ_in_layout(write, read, tmp_path):
    write("y,s\nb,1\n", "part-1.csv")
    write("y,s\n", "part-2.csv")
    last = write("Title\ns;y\n2;a\n\n3;b\n".encode("utf-16"), "part-3.csv")

    [column] = read_rows(File(tmp_path / "part-*.csv"), [("s", "number")]).columns

    assert read(tmp_path / "part-*.csv") == [["b", "a", "b"], [1, 2, 3]]
    assert column.place(2) == f"line 5 of {str(last)!r}"


def test_place_falls_back_on_the_row_when_the_file_has_gone(write):
    path = write("s\n1\n2\n")
    [column] = read_rows(File(path), [("s", "number")]).columns
    path.unlink()
    assert column.place(1) == "row 2 under the header"


notes = st.sampled_from(["", "x", '"a\nb"', '"a,""b"""', '5" x', ' "a\n\n,b" ', '  "a,b"', "x,"])
fillers = st.sampled_from(["", "", "\n", ",\n", " \n", '"",""\n', ",,,\n", "\r\n"])


@settings(deadline=None, max_examples=40, suppress_health_check=list(HealthCheck))
@given(
    title=st.sampled_from(["", "\n", "Study,\n", '"A\nB"\n\n']),
    rows=st.lists(st.tuples(fillers, notes), min_size=1, max_size=5),
    line_end=st.sampled_from(["\n", "\r\n"]),
)
def test_place_is_the_line_on_which_the_row_starts(write, title, rows, line_end):
    content, lines = title + "line,note\n", []
    for filler, note in rows:
        content += filler
        lines.append(content.count("\n") + 1)
        content += f"{lines[-1]},{note}\n"
    path = write(content.replace("\r", "").replace("\n", line_end) if line_end != "\n" else content)

    [column] = read_rows(File(path), [("line", "number")]).columns

    assert column.values.tolist() == lines
    assert [column.place(row) for row in range(len(lines))] == [f"line {n}" for n in lines]
