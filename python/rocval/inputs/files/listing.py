"""The names of a file's columns."""

from collections.abc import Sequence

from rocval.inputs.files import parquet
from rocval.inputs.files.database import open_database
from rocval.inputs.files.file import File
from rocval.inputs.files.formats import common_format
from rocval.inputs.files.header import find_header
from rocval.inputs.files.names import as_seen
from rocval.inputs.files.paths import explaining_os_errors, find_files
from rocval.inputs.files.text import text_file


def column_names(file: File, likely: Sequence[str] = ()) -> list[str]:
    """Among title rows, the header is the row with most ``likely`` names, then most words."""
    with explaining_os_errors(file.path):
        paths = find_files(file.path)
        path, format_ = paths[0], common_format(file.path, paths)
        if format_ == "text":
            names = find_header(text_file(path, file.encoding), likely).names
        elif format_ == "Parquet":
            with open_database() as database:
                names = parquet.column_names(database, path)
        elif format_ == "Excel":
            from rocval.inputs.files.workbook import find_table

            names = find_table(path, likely, file.sheet)[1].names
        else:
            from rocval.inputs.files.statistical import describe

            names = describe(path, format_, file.encoding).column_names
    return list(filter(None, map(as_seen, names)))
