"""From columns of cells to a table of values: a first table by its own descriptions, and later ones by the first's."""

import re
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from ..messages import listing, progress, quote, suggestion
from .cells import CURRENCY, GAPS, amounts, decimal_marks, has_mark, label
from .formats import Column, Format, as_labels, as_numbers, describe

Cells = dict[str, np.ndarray]  # by the name of their column


def unique_names(names: Iterable[object], notes: list[str]) -> list[str]:
    """A blank name becomes "column 3", and a second "age" becomes "age (2)"."""
    given = list(map(label, names))
    reserved, result = set(given), dict[str, None]()
    for place, name in enumerate(given, 1):
        new, copy = name or f"column {place}", 1
        while new in result or (new != name and new in reserved):
            copy += 1
            new = f"{name or f'column {place}'} ({copy})"
        result[new] = None
    if any(given) and (changed := [new for old, new in zip(given, result, strict=True) if old != new]):
        notes.append(f"Named the columns whose names were blank or repeated: {listing(changed, 3)}.")
    return list(result)


def clean(
    columns: Cells, rows: pd.Index, notes: list[str], decimal: str | None, gaps: Sequence[str] | None, doubted: str = ""
) -> pd.DataFrame:
    """Describe and read each column. Where 1,234 has two readings, the other columns decide, or else the point does."""
    marks = {name: decimal or decimal_marks(cells) for name, cells in columns.items()}
    shown = set(marks.values()) & {".", ","}
    usual, done, learned = "," if shown == {","} else ".", {}, dict[str, list]()
    for name, cells in progress(columns.items(), "Cleaning", len(columns), len(columns) * len(rows)):
        column = Column(name, rows, cells, *amounts(cells, marks[name] if marks[name] in shown else usual))
        form = describe(column, gaps, notes)
        if form.known is None and marks[name] == ".,":
            check_decimal(column, usual, "" if len(shown) == 1 else doubted, notes)
        done[name] = as_numbers(column, form, notes) if form.known is None else as_labels(column, form, notes)
        learned |= {name: [form.unit, form.markers]} if form.unit or form.markers else {}
    table = pd.DataFrame({name: pd.Series(values, rows, values.dtype) for name, values in done.items()}, rows)
    # Few and plain values only, as pandas copies attrs at every step and writes them into Parquet files.
    table.attrs = {"decimal": usual, "gaps": gaps, "numbers": learned}
    return table


def check_decimal(column: Column, decimal: str, doubted: str, notes: list[str]) -> None:
    """Refuse, or say how we read, a column in which every mark could be either a decimal or a thousands mark."""
    row, cell = next((row, cell) for row, cell in zip(column.rows, column.cells, strict=True) if has_mark(cell))
    mark, top = "," if "," in cell else ".", list(map(label, column.cells[:500]))
    doubt = f"In column {quote(column.name)}, {column.places({row: cell})}"
    if mark in doubted:
        raise ValueError(
            f"{doubt} could hold a decimal mark or a thousands separator. "
            'Give read_table the decimal mark: decimal="." or decimal=",".'
        )
    if mark != decimal:
        notes.append(f'{doubt} was read as thousands. If that is wrong, give read_table decimal="{mark}".')
    elif any(map(str.isdigit, top)) and re.search(r"[.,]\d\d0", str(top)):  # who writes 850 seldom writes 1.2 as 1.200
        notes.append(f"{doubt} was read with a decimal mark. If it marks thousands, set decimal= to the other mark.")


def formats_of(table: pd.DataFrame) -> dict[str, Format]:
    """The description of each column of a clean table."""
    gaps, numbers = table.attrs.get("gaps"), table.attrs.get("numbers", {})
    marks = GAPS if gaps is None else gaps
    return {
        name: Format(marks, None, *numbers.get(name, ()))
        if column.dtype.kind in "iuf"
        else Format(marks, {label(value): value for value in column.dropna().unique().tolist()})
        for name, column in pd.DataFrame(table, copy=False).items()
    }


def conform(
    columns: Cells, rows: pd.Index, notes: list[str], forms: dict[str, Format], decimal: str, numbers: dict
) -> pd.DataFrame:
    """The described columns of new rows. `numbers` has the units that read_table has already taken off them."""
    names, done = {name.casefold(): name for name in columns} | {name: name for name in columns}, {}
    for name, form in forms.items():
        if (given := names.get(name, names.get(name.casefold()))) is None:
            hint = suggestion(name, set(columns) - set(forms)) or f"They have {listing(columns)}."
            raise ValueError(f"The new rows have no column {quote(name)}. {hint}")
        cells, marks = columns[given], decimal_marks(columns[given])
        column = Column(name, rows, cells, *amounts(cells, marks if len(marks) == 1 else decimal))
        if form.known is None:
            unit = common_unit(name, form.unit, {*column.units.values(), *numbers.get(given, ())[:1]})
            done[name] = pd.Series(as_numbers(column, form._replace(unit=unit), notes))
        else:
            done[name] = pd.Series(as_labels(column, form, notes), dtype=object)
            if any(isinstance(value, int | float) for value in form.known.values()):  # True and False, or codes
                done[name] = done[name].infer_objects()
    return pd.DataFrame(done)


def common_unit(name: str, unit: str, new_units: set[str]) -> str:
    """The unit in which to read new numbers. They may add a currency to bare numbers, but may not change the unit."""
    for other in sorted(new_units - {""}):
        if not unit and other != "%" and re.fullmatch(CURRENCY, other):
            unit = other
        elif other.lower() != unit.lower():
            was = f"were in {unit}" if unit else "had no unit"
            raise ValueError(f"Column {quote(name)} has numbers in {other}, but the first table's {was}. Convert them.")
    return unit
