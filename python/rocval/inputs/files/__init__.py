"""Columns from files.

`table` opens any format as one relation in DuckDB, which `intake` counts where that pays and
`selection` narrows. `reading` fetches columns from it, and `streaming` batches of rows.
DuckDB and the formats' libraries are imported only when a file is read.
"""

from rocval.inputs.files.file import File
from rocval.inputs.files.listing import column_names
from rocval.inputs.files.reading import read_rows

__all__ = ["File", "column_names", "read_rows"]
