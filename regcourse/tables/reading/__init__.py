"""From a learner's file to a clean DataFrame: files.py gives rows, layout.py a grid, and cleaning.py the values."""

import math
import re
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype, is_scalar

from ..messages import brief_errors, show
from .cells import label
from .cleaning import Raw, clean, conform, formats_of, unique_names
from .files import open_sheet
from .formats import Format, may_be_marked
from .layout import filled_columns, find_grid
from .summaries import summary_rows

Table: TypeAlias = str | Path | pd.DataFrame
OPTIONS = ("header", "decimal", "gaps", "markers", "sheet", "separator", "encoding")
KEPT_TYPES = ("boolean", "categorical", "datetime64", "timedelta64")  # in a DataFrame, these are no accident
MAX_NOTES = 20


@brief_errors
def read_table(path: Table, *, like: pd.DataFrame | None = None, **options: Any) -> pd.DataFrame:
    """Read a CSV, TSV, space-aligned or Excel file into a clean DataFrame, and print what was dropped or changed.

    Given a DataFrame, it cleans a copy. These settle what a file leaves open:
    header     the line that holds the column names, counted from 1, or False if there is none
    decimal    "." or ","
    gaps       what marks a missing value, such as ["?", -200], in place of the usual marks
    markers    False keeps numbers such as -200 or 9999, even far outside the rest of their column
    sheet      the name of a workbook's sheet
    separator  such as ";", or " " for columns aligned with spaces
    encoding   such as "cp1250"
    like       an earlier table, whose columns these rows have too, and are to be read in the same way
    """
    table = load(path, **options) if like is None else load_like(path, formats_of(like), like.attrs, **options)
    show(table.attrs["notes"])
    return table if isinstance(path, pd.DataFrame) else table.reset_index(drop=True)


def load(source: Table, **options: Any) -> pd.DataFrame:
    """read_table without the printing. A file's rows are indexed by their line numbers."""
    options = checked(source, options)
    table = tidy(source, options) if isinstance(source, pd.DataFrame) else clean(raw_file(source, options))
    table.attrs["notes"] = shortened(table.attrs["notes"])
    return table


def tidy(frame: pd.DataFrame, options: dict[str, Any]) -> pd.DataFrame:
    """A copy with the cells and names cleaned as a file's are. Every row and column is kept."""
    options, notes = frame.attrs.get("options", {}) | options, list(frame.attrs.get("notes", []))
    plain = pd.DataFrame(frame, copy=False).set_axis(unique_names(frame, notes), axis=1).reset_index(drop=True)
    # A large table is mostly numbers with nothing to mend, and it takes time and memory to visit each such column.
    numbers = plain.loc[:, [isinstance(kind, np.dtype) and kind.kind in "iuf" for kind in plain.dtypes]]
    ends = zip(numbers, numbers.min(), numbers.max(), strict=True) if "gaps" not in options else ()
    fine = [name for name, low, high in ends if math.isfinite(high - low) and not may_be_marked(low, high)]
    fine += [name for name, cells in plain.drop(columns=fine).items() if infer_dtype(cells) in KEPT_TYPES]
    mended = clean(raw_frame(plain.drop(columns=fine), frame.attrs | {"options": options, "notes": notes}))
    table = pd.concat([plain[fine], mended], axis=1)[plain.columns].set_axis(frame.index)
    table.attrs = mended.attrs
    return table


def load_like(source: Table, forms: dict[str, Format], first: dict, **options: Any) -> pd.DataFrame:
    """The described columns of new rows. `first` is the attrs of the table that the descriptions came from."""
    same = {key: value for key, value in first.get("options", {}).items() if key in ("separator", "encoding")}
    options = same | checked(source, options)
    if isinstance(source, pd.DataFrame):
        raw = raw_frame(source, source.attrs | {"options": options, "notes": []})
    else:
        raw = raw_file(source, options, forms)
    if "columns" in first and all(re.fullmatch(r"column \d+", name) for name in [*first["columns"], *raw.columns]):
        raw = by_place(raw, first["columns"], first["target"])
    for name in raw.attrs.get("empty", ()):
        raw.columns.setdefault(name, np.full(len(raw.rows), np.nan))
    table = conform(raw, forms, first).set_axis(source.index if isinstance(source, pd.DataFrame) else raw.rows)
    table.attrs = {key: first[key] for key in ("options", "decimal", "numbers") if key in first}
    table.attrs["notes"] = shortened(raw.attrs["notes"])
    return table


def by_place(new: Raw, names: list[str], target: str) -> Raw:
    """Columns with no names of their own are matched by their place, with or without the target."""
    given, others = list(new.columns), [name for name in names if name != target]
    if given == names or given != names[: len(given)]:  # numbers that skip one are the first table's own
        return new
    if len(given) != len(others) or new.attrs.get("empty"):
        raise ValueError(f"With no names to go by, new rows need the same {len(others)} columns, none of them empty.")
    return new._replace(columns=dict(zip(others, new.columns.values(), strict=True)))


def checked(source: Table, options: dict[str, Any]) -> dict[str, Any]:
    """The options that were given, with the gaps as a list of text."""
    if not isinstance(source, str | Path | pd.DataFrame):
        kind = type(source).__name__
        raise ValueError(f'Give the path of a file, such as "houses.csv", or a pandas DataFrame, not a {kind}.')
    options = {name: value for name, value in options.items() if value is not None}
    header, separator, gaps = options.get("header", 1), options.get("separator", ","), options.get("gaps")
    if unknown := set(options) - set(OPTIONS):
        raise ValueError(f"There is no option {min(unknown)}=. The options are {', '.join(OPTIONS)}.")
    if options.get("decimal", ".") not in (".", ","):
        raise ValueError(f'decimal must be "." or ",", not {options["decimal"]!r}.')
    if not (isinstance(separator, str) and len(separator) == 1):
        raise ValueError(f'separator must be one character, such as ";", not {separator!r}.')
    if header is not False and not (isinstance(header, int) and header > 0):
        raise ValueError(f"header must be a line number, counted from 1, or False for no header, not {header!r}.")
    if gaps is not None:
        options["gaps"] = list(map(label, gaps if isinstance(gaps, Iterable) and not isinstance(gaps, str) else [gaps]))
    return options


def raw_file(path: str | Path, options: dict[str, Any], known: Collection[str] = ()) -> Raw:
    """`known` names the columns that a later file should have. There, a row called "average" is one to predict for."""
    path, notes = Path(path).expanduser(), list[str]()
    sheet = open_sheet(path, notes, *map(options.get, ("sheet", "separator", "encoding")))
    grid = find_grid(sheet, options.get("header"), known, notes)
    if summaries := summary_rows(grid, bool(known), notes):
        grid = grid._replace(lines=grid.lines.delete(summaries), cells=np.delete(grid.cells, summaries, axis=0))
    kept = filled_columns(grid, notes)
    names = unique_names((grid.names[j] for j in kept), notes)
    columns = {name: grid.cells[:, j] for name, j in zip(names, kept, strict=True)}
    attrs = {"path": str(path.resolve()), "separator": sheet.separator, "empty": np.delete(grid.names, kept).tolist()}
    return Raw(columns, grid.lines, attrs | {"options": options, "notes": notes})


def raw_frame(frame: pd.DataFrame, attrs: dict) -> Raw:
    columns = {}
    for name, (_, column) in zip(unique_names(frame, []), pd.DataFrame(frame, copy=False).items(), strict=True):
        if infer_dtype(column).startswith("mixed"):  # a cell such as a list counts as its text
            column = column.map(lambda cell: cell if is_scalar(cell) else str(cell))
        columns[name] = column.to_numpy(None if column.dtype.kind in "iuf" else object)
    return Raw(columns, pd.RangeIndex(len(frame), name="row"), attrs)


def shortened(notes: list[str]) -> list[str]:
    notes = list(dict.fromkeys(notes))
    more = len(notes) - MAX_NOTES
    return notes if more < 2 else [*notes[:MAX_NOTES], f"There are {more:,} more notes on other columns."]
