"""One description for each column. It is learned once, and then reads that column in any later file."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..messages import listing, quote, some
from .cells import CURRENCY, NARROW, NO_NUMBER, label, labels

MARKER = re.compile(r"-1|-[1-9]00+|-?(9+(\.9+)?|99+[78]|888+|777+)|-(77|88|98)")
ERROR = re.compile(r"#[^\sa-z\d][^\sa-z]+")  # from a spreadsheet, in any language
MULTIPLIER = re.compile(r"(?i)\W?([kmb]|mn|bn|thousand|[mb]illion|lakhs?|crores?)")
PAIRS = (("yes", "no"), ("true", "false"), ("male", "female"))  # which people also write as initials
COMPACT_DATE = re.compile(r"(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])")


class Format(NamedTuple):
    gaps: Sequence[str]  # what marks a missing value
    known: dict[str, Any] | None = None  # the labels, by their text; None in a column of numbers
    unit: str = ""
    markers: Sequence[float] = ()  # numbers that mark a missing value


class Column(NamedTuple):
    name: str
    rows: pd.Index  # its name says whether it counts lines or rows
    cells: np.ndarray
    values: np.ndarray  # NaN where a cell holds no number
    units: dict[int, str]  # by position

    def has(self, unit: str) -> np.ndarray:
        """Which cells hold a number in this unit. A bare number is taken to be in it, but 900 is not like 1.2k."""
        found = ~np.isnan(self.values) & (not self.units or not MULTIPLIER.fullmatch(unit))
        found[list(self.units)] = [other.lower() == unit.lower() for other in self.units.values()]
        return found

    def texts(self, which: np.ndarray) -> dict[Any, str]:
        """The text of some cells, by row."""
        which = which & pd.notna(self.cells)
        return dict(zip(self.rows[which], labels(self.cells[which]), strict=True)) if which.any() else {}

    def words(self, unit: str, gaps: Sequence[str]) -> dict[Any, str]:
        """The cells that are neither numbers in this unit nor gaps."""
        rest = self.texts(~self.has(unit))
        blank = {text for text in set(rest.values()) if text in gaps or text.lower() in NO_NUMBER or ERROR.match(text)}
        return {row: text for row, text in rest.items() if text not in blank}

    def places(self, texts: dict[Any, str]) -> str:
        return some(f"{quote(text)} ({self.rows.name} {row})" for row, text in texts.items())


def describe(column: Column, gaps: Sequence[str], markers: bool, notes: list[str]) -> Format:
    """Numbers if any words only stand in for them, and otherwise labels."""
    unit = usual_unit(column)
    found = column.has(unit)
    words, values = column.words(unit, gaps) if found.any() else {}, column.values[found]
    if column.cells.dtype.kind in "iuf" or (are_strays(words, values) and not is_code(column.cells[found])):
        given = [float(mark.replace(",", ".")) for mark in gaps if re.fullmatch(r"-?\d+([.,]\d+)?", mark)]
        return Format(gaps, None, unit, given + (find_markers(values) if markers else []))
    if words and np.isfinite(column.values).sum() > len(words):
        why = "its units differ" if np.isfinite(column.values[~found]).any() else "too much of it is not numbers"
        notes.append(f"Column {quote(column.name)} stays text, as {why}: {column.places(words)}.")
    return Format(gaps, {})


def usual_unit(column: Column) -> str:
    """The commonest currency sign, or letters that follow most of the numbers."""
    for unit, count in Counter(column.units.values()).most_common(1):
        total = np.isfinite(column.values).sum()
        varied = len(set(column.values[column.has(unit)])) >= min(4, total)  # 4A and 5A may be names of classes
        if re.fullmatch(CURRENCY, unit) or (2 * count > total and varied):
            return unit
    return ""


def are_strays(words: dict[Any, str], numbers: np.ndarray) -> bool:
    """Whether the words are rare, or a few of them recur among many different numbers."""
    few = len(words) <= max(1, len(numbers) / 20) or (len(set(words.values())) <= 3 and len(set(numbers)) >= 15)
    return few and len(words) < len(numbers)


def is_code(cells: np.ndarray) -> bool:
    """Whether digits are no quantity: dates such as 20240131, postcodes such as 02134, ids too long for a float."""
    width = len(label(cells[0]))
    if width < 5 or not all(len(text) == width and text.isdigit() for text in map(label, cells)):
        return False
    texts = labels(cells)
    return width > 15 or any(text[0] == "0" for text in texts) or all(map(COMPACT_DATE.match, texts))


def looks_like_marker(value: float) -> bool:
    return bool(MARKER.fullmatch(f"{value:.15g}"))


def may_be_marked(lowest: float, highest: float) -> bool:
    return looks_like_marker(lowest) or looks_like_marker(highest)


def find_markers(values: np.ndarray) -> list[float]:
    """Numbers such as -200 or 9999 that are three times the size of any other, or well below 0 where no other is."""
    if len(values) < 10 or not may_be_marked(values.min(), values.max()):
        return []
    different, counts = np.unique(values, return_counts=True)
    suspect = np.array([looks_like_marker(value) for value in different.tolist()])
    if len(rest := different[~suspect]) < 2:
        return []
    huge = np.abs(different) > max(8, 3 * np.abs(rest).max())
    lowest_tenth = rest[max(1, len(rest) // 10)] - rest[0]
    apart = (different <= -99) | (rest[0] - different > 2 * lowest_tenth)
    no_slip = (counts > 1) | (-different % 100 == 99)  # a lone -200 may be 200 with a stray sign
    negative = (different < 0) & (rest[0] >= 0) & apart & no_slip
    return different[suspect & (huge | negative)].tolist()


def as_numbers(column: Column, form: Format, notes: list[str]) -> np.ndarray:
    name, marked = quote(column.name), np.isin(column.values, form.markers)
    kept = column.has(form.unit) & ~marked
    if form.unit and column.units:
        notes.append(f"Column {name}: removed {form.unit} from the numbers, and kept their size.")
    if kept.all():
        whole = (column.values == column.values.round()).all() and (abs(column.values) < 2**53).all()
        return column.cells if column.cells.dtype.kind in "iu" else column.values.astype(int if whole else float)
    if words := column.words(form.unit, form.gaps):
        notes.append(f"Column {name} holds numbers, so these became gaps: {column.places(words)}.")
    note_gaps(name, Counter(text for row, text in column.texts(~kept).items() if row not in words), notes)
    if marked.any() and any(quote(marker) not in form.gaps for marker in form.markers):
        notes[-1] += " If that is a real value, give read_table markers=False."
    return np.where(kept, column.values, np.nan)


def as_labels(column: Column, form: Format, notes: list[str]) -> np.ndarray:
    name, texts = quote(column.name), labels(column.cells)
    counts = Counter(texts)
    usual = spellings([text for text, _ in counts.most_common() if text not in ("", *form.gaps)], form.known or {})
    if odd := [f"{quote(text)} as {quote(usual[text])}" for text in counts if text != label(usual.get(text, text))]:
        notes.append(f"Column {name}: read {some(odd)}.")
    note_gaps(name, Counter({text: count for text, count in counts.items() if text not in usual}), notes)
    return np.array([usual.get(text, np.nan) for text in texts], object)


def spellings(texts: list[str], known: dict[str, Any]) -> dict[str, Any]:
    """What each text stands for: a known label, or else the first of the texts, that it equals apart from case."""
    first = list(known or texts)
    folded = {text.casefold() for text in first}
    initials = {word: word[0] for a, b in PAIRS if folded <= {a, b, a[0], b[0]} for word in (a, b)}  # Y is Yes
    codes = [text for text in first if len(text) <= 2 and text.casefold() != "no" and not initials]
    has_cases = len({code.casefold() for code in codes}) < len(codes)  # as the genotypes Aa and AA have

    def key(text: str) -> object:
        if known and re.fullmatch(r"-?\d{1,15}(\.\d*)?", text):  # a later file may write the label 02 as 2.0
            return float(text)
        lower = text.translate(NARROW).casefold()
        return text if has_cases and len(text) <= 2 else initials.get(lower, lower)

    usual = {key(text): known.get(text, text) for text in reversed([*known, *texts])}
    return {text: known.get(text, usual[key(text)]) for text in texts}


def note_gaps(name: str, marks: Counter[str], notes: list[str]) -> None:
    del marks[""]
    if marks:
        notes.append(f"Column {name}: read {listing(marks, 3)} as a gap ({marks.total():,}×).")
