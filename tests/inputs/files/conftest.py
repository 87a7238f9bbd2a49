import pytest

from rocval import errors
from rocval.inputs.column import Reading
from rocval.inputs.files import File, read_rows


@pytest.fixture
def write(tmp_path):
    """Save text or bytes exactly as given, and return the path."""

    def write(content, name="data.csv"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def read():
    """The labels ``y`` and the numbers ``s`` of a file as lists, with None for missing."""

    def as_list(column):
        absent = [False] * len(column) if column.absent is None else column.absent
        return [
            None if gone else value if column.categories is None else column.categories[value]
            for value, gone in zip(column.values.tolist(), absent, strict=True)
        ]

    def read(path, wanted=(("y", "label"), ("s", "number")), where=None, **options):
        fetched = read_rows(File(path, **options), wanted, Reading(where=where))
        return [as_list(column) for column in fetched.columns]

    return read


@pytest.fixture
def refusal(read):
    """The one-line message with which reading fails."""

    def refusal(*args, **options):
        with pytest.raises(errors.InputError) as caught:
            read(*args, **options)
        assert str(caught.value).isprintable()
        return str(caught.value)

    return refusal
