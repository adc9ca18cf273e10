"""Where a table came from, so that code can read it again and a report can point into the file."""

from pathlib import Path
from typing import NamedTuple

import pandas as pd

from ..experiments import datasets
from .reading import load

MOST_ROWS_LISTED = 1000


class Origin(NamedTuple):
    code: str  # that puts the clean table in a variable named table
    lines: pd.Index | None = None  # each row's line in the file, if there is one


def find_origin(table: pd.DataFrame, just_read: bool) -> Origin:
    """The file that gives this clean table, or some of its rows and columns. If it was edited since, no file does."""
    if just_read:
        return Origin(reading_code(table.attrs), table.index)
    try:
        again = load(table.attrs["path"], **table.attrs["options"])
        lines, again = again.index, again.reset_index(drop=True)
        if load(again.loc[table.index, table.columns]).equals(table):
            columns = "" if again.columns.equals(table.columns) else f"[{list(table)!r}]"
            if again.index.equals(table.index):
                return Origin(reading_code(table.attrs) + columns, lines)
            if len(table) <= MOST_ROWS_LISTED:
                return Origin(f"{reading_code(table.attrs)}{columns}.loc[{table.index.tolist()}]", lines[table.index])
    except (KeyError, ValueError, TypeError):
        pass  # it never was in a file, the file has gone, or it has rows or columns that the file has not
    remark = "# No file holds this DataFrame, so it is expected under the name table."
    return Origin(remark + "\n" + reading_code(table.attrs | {"path": None}))


def reading_code(attrs: dict) -> str:
    shipped = {
        str(path.resolve()): f"rc.datasets.{name}" for name, path in vars(datasets).items() if isinstance(path, Path)
    }
    options = "".join(f", {name}={value!r}" for name, value in attrs["options"].items())
    source = shipped.get(attrs["path"], repr(attrs["path"])) if attrs["path"] else "table"
    return f"table = rc.read_table({source}{options})"
