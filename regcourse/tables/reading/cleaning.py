"""From columns of cells to a table of values: a first table by its own descriptions, and later ones by the first's."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..messages import listing, progress, quote, suggestion
from .cells import CURRENCY, GAPS, amounts, decimal_marks, has_mark, is_number, label
from .formats import Column, Format, as_labels, as_numbers, describe


class Raw(NamedTuple):
    """A table before its cells are read. Its attrs, which pass to the clean table, may hold:

    options, notes     what read_table was given, and what it has to say
    path, empty        the file, and the names of its empty columns
    separator          the file's, or None for a workbook
    decimal, numbers   once read: the decimal mark, and any unit and markers of each column of numbers
    """

    columns: dict[str, np.ndarray]
    rows: pd.Index  # its name says whether it counts lines or rows
    attrs: dict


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


def marks_of(raw: Raw) -> tuple[dict[str, str], str]:
    """The decimal marks that each column allows, and the one that the table shows, if there is just one."""
    given = raw.attrs["options"].get("decimal")
    marks = {name: given or decimal_marks(cells) for name, cells in raw.columns.items()}
    shown = set(marks.values()) & {".", ","}
    return marks, shown.pop() if len(shown) == 1 else ""


def read_column(raw: Raw, name: str, marks: str, usual: str) -> Column:
    return Column(name, raw.rows, raw.columns[name], *amounts(raw.columns[name], marks if len(marks) == 1 else usual))


def clean(raw: Raw) -> pd.DataFrame:
    """Describe and read each column. The table's attrs gain what a later file needs, as plain values."""
    options, notes = raw.attrs["options"], raw.attrs["notes"]
    numbers, done = raw.attrs.get("numbers", {}).copy(), {}
    marks, shown = marks_of(raw)
    for name in progress(raw.columns, "Cleaning", len(marks), len(marks) * len(raw.rows)):
        column = read_column(raw, name, marks[name], shown or ".")
        form = describe(column, options.get("gaps", GAPS), options.get("markers", True), notes)
        if form.known is None and marks[name] == ".,":
            check_decimal(column, shown, raw.attrs.get("separator", ","), notes)
        values = as_numbers(column, form, notes) if form.known is None else as_labels(column, form, notes)
        done[name] = pd.Series(values, raw.rows, values.dtype)
        if form.unit or form.markers:
            numbers.setdefault(name, [form.unit, form.markers])
    table = pd.DataFrame(done, raw.rows)
    table.attrs = raw.attrs | {"decimal": shown or raw.attrs.get("decimal", "."), "numbers": numbers}
    return table


def check_decimal(column: Column, shown: str, separator: str | None, notes: list[str]) -> None:
    """Refuse, or say how we read, a column in which every mark could be either a decimal or a thousands mark."""
    row, cell = next((row, cell) for row, cell in zip(column.rows, column.cells, strict=True) if has_mark(cell))
    doubt, top = f"In column {quote(column.name)}, {column.places({row: cell})}", column.cells[:500].tolist()
    # Who writes 850 with no zeros after it seldom writes 1.2 as 1.200.
    padded = re.search(r"[.,]\d\d0", str(top)) and any(not has_mark(c) and is_number(label(c)) for c in top)
    # Commas between columns hint at a country where 1,234 is a thousand, and semicolons at one where 1.234 may be.
    if not shown and separator != "," and ("," in cell or padded or separator in (";", None)):
        raise ValueError(
            f"{doubt} could hold a decimal mark or a thousands separator. "
            'Give read_table the decimal mark: decimal="." or decimal=",".'
        )
    if (decimal := shown or ".") not in cell or padded:
        how, other = "with a decimal mark" if decimal in cell else "as thousands", ".,".replace(decimal, "")
        notes.append(f'{doubt} was read {how}. If that is wrong, give read_table decimal="{other}".')


def formats_of(table: pd.DataFrame) -> dict[str, Format]:
    """The description of each column of a clean table."""
    gaps, numbers = table.attrs.get("options", {}).get("gaps", GAPS), table.attrs.get("numbers", {})
    return {
        name: Format(gaps, None, *numbers.get(name, ()))
        if column.dtype.kind in "iuf"
        else Format(gaps, {label(value): value for value in column.dropna().unique().tolist()})
        for name, column in pd.DataFrame(table, copy=False).items()
    }


def conform(raw: Raw, forms: dict[str, Format], first: dict) -> pd.DataFrame:
    """The described columns of new rows. `first` is the attrs of the table that the descriptions came from."""
    (marks, shown), notes, done = marks_of(raw), raw.attrs["notes"], {}
    newly_commas = raw.attrs.get("separator") == "," and first.get("separator") != ","
    usual = shown or ("." if newly_commas else first.get("decimal", "."))
    names = {name.casefold(): name for name in marks} | {name: name for name in marks}
    for name, form in forms.items():
        if (given := names.get(name, names.get(name.casefold()))) is None:
            hint = suggestion(name, set(marks) - set(forms)) or f"They have {listing(marks)}."
            raise ValueError(f"The new rows have no column {quote(name)}. {hint}")
        column = read_column(raw, given, marks[given], usual)
        if form.known is None:
            form = form._replace(unit=common_unit(column, form.unit, raw.attrs))
            done[name] = pd.Series(as_numbers(column, form, notes))
        else:
            done[name] = pd.Series(as_labels(column, form, notes), dtype=object)
            if any(isinstance(value, int | float) for value in form.known.values()):  # True and False, or codes
                done[name] = done[name].infer_objects()
    return pd.DataFrame(done)


def common_unit(column: Column, unit: str, attrs: dict) -> str:
    """The unit in which to read new numbers. They may add a currency to bare numbers, but may not change the unit."""
    units = {*column.units.values(), *attrs.get("numbers", {}).get(column.name, ())[:1]} - {""}  # or it has come off
    is_workbook = attrs.get("separator", "") is None
    if is_workbook and unit == "%" and not units and 0 < np.nan_to_num(column.values).max() <= 1:
        units = {"fractions (a workbook holds 80% as 0.8)"}
    for other in sorted(units):
        if not unit and other != "%" and re.fullmatch(CURRENCY, other):
            unit = other
        elif other.lower() != unit.lower():
            name, was = quote(column.name), f"were in {unit}" if unit else "had no unit"
            raise ValueError(f"Column {name} has numbers in {other}, but the first table's {was}. Convert them.")
    return unit
