"""What a cell says: a label, a gap, or a number with its unit."""

import math
import re
import unicodedata
from collections import Counter
from decimal import Decimal
from functools import cache
from itertools import islice
from numbers import Real

import numpy as np
import pandas as pd

ERRORS = ("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!")
GAPS = ("NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "?", *ERRORS)
# These are gaps only among numbers. Among labels they mean something, as in "garage: None".
NO_NUMBER = {"", "none", "missing", "unknown", "-", "--", "–", "—", ".", "..", *map(str.lower, GAPS)}

# Windows-1251 has the letters Ђ and Ј where Windows-1252 has € and £, and a file of numbers can pass for either.
CURRENCY = r"(?:[A-Z]{0,2}[$€£¥₹₽₩₺ЂЈ]|%|USD|EUR|GBP|CHF|INR|Rs\.?)"
MONTH = r"(?i:jan|feb|mar(?!k)|apr|may|jun|jul|aug|sep|oct|nov|dec)"
UNIT = rf"(?!{MONTH})(?:sq\.? )?(?:°|[^\W\d_])(?:[^\W\d_]|[°.]|/\d*|(?<=m)[23]){{0,11}}"
DIGITS = {  # for each decimal mark
    ".": r"(\d+|[1-9]\d{0,2}([ '’]\d{3})+|[1-9]\d{0,2}(,\d\d\d?)*,\d{3})(\.\d*)?|\.\d+",
    ",": r"(\d+|[1-9]\d{0,2}([ '’.]\d{3})+)(,\d+)?|,\d+",
}
AMOUNT = {
    mark: re.compile(
        rf"(?P<sign>[-+(]?) ?(?P<before>{CURRENCY}?) *(?P<inner>[-+(]?)(?P<number>({digits})([eE][-+]?\d+)?)"
        rf" ?\)? *(?P<after>{CURRENCY}|{UNIT}|)\)?"
    )
    for mark, digits in DIGITS.items()
}
BARE = {".": str.maketrans("", "", ", '’"), ",": str.maketrans(",", ".", ". '’")}
NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {ord("−"): ord("-")}  # as in １２０


def label(cell: object) -> str:
    """A cell as text without padding, and with one spelling for characters that look the same."""
    text = str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell).replace("\0", "")
    if not text.isascii():
        text = unicodedata.normalize("NFC", re.sub("[\u00a0\u2009\u202f]", " ", re.sub("[\ufeff\u200b]", "", text)))
    return text.strip()


def amount(cell: object, decimal: str) -> tuple[float, str]:
    """A cell's number, or NaN, and its unit. Workbooks and DataFrames hold real numbers, which need no reading."""
    if isinstance(cell, float | Real | Decimal) and not isinstance(cell, bool):
        return float(cell), ""
    text = label(cell).translate(NARROW)
    found = AMOUNT[decimal].fullmatch(text) if len(text) < 400 else None
    if not found or text.count("(") != text.count(")") or (found["sign"] and found["inner"]):
        return math.nan, ""
    sign = -1 if found["sign"] + found["inner"] in ("-", "(") else 1
    unit = found["before"] if found["after"] in ("", found["before"]) else found["before"] + found["after"]
    return sign * float(found["number"].translate(BARE[decimal])), unit


def is_number(text: str) -> bool:
    """Whether a cell is a number by itself. "5 kg" is one only in a column of its like."""
    readings = (amount(text, mark) for mark in DIGITS)
    return any(math.isfinite(value) and re.fullmatch(f"{CURRENCY}?", unit) for value, unit in readings)


def is_word(text: str) -> bool:
    return text.lower() not in NO_NUMBER and not is_number(text)


def has_mark(cell: object) -> bool:
    return isinstance(cell, str) and ("." in cell or "," in cell) and bool(re.search(r"[.,]\d", cell))


def decimal_marks(cells: np.ndarray) -> str:
    """The decimal marks with which the most cells can be read: both for 1,234, and none for whole numbers or words."""
    votes = Counter[str]()
    for cell in islice(filter(has_mark, cells if cells.dtype.kind in "OT" else ()), 2000):
        votes["".join(mark for mark in DIGITS if math.isfinite(amount(cell, mark)[0]))] += 1
        if abs(votes["."] - votes[","]) > 10:
            break
    most = max(votes["."], votes[","])
    return "".join(mark for mark in DIGITS if votes[mark] == most) if most + votes[".,"] > votes[""] else ""


def labels(cells: np.ndarray) -> np.ndarray:
    """The label of each cell, or "" for none. Each different cell is looked at only once."""
    places, different = pd.factorize(cells.astype(object))
    return np.array([*map(label, different), ""], object)[places]


def amounts(cells: np.ndarray, decimal: str) -> tuple[np.ndarray, dict[int, str]]:
    """The finite number in each cell, or NaN, and the units of those that have one, by position."""
    if cells.dtype.kind in "iuf":
        return np.where(np.isinf(cells), np.nan, cells), {}
    values, units, read = np.full(len(cells), np.nan), {}, cache(amount)
    # Most cells are as plain as -12.5, and NumPy reads those all at once. They sort between "-" and ":".
    texts, thousands = cells.astype(np.dtypes.StringDType(), copy=False), ".,".replace(decimal, "")
    plain = (texts > "-") & (texts < ":") & (np.strings.find(texts, thousands) < 0) & (np.strings.find(texts, "_") < 0)
    try:
        values[plain] = (texts if decimal == "." else np.strings.replace(texts, ",", "."))[plain].astype(float)
    except ValueError:  # such as 82 kW, or a date
        plain[:] = False
    for i in np.flatnonzero(~plain).tolist():
        values[i], units[i] = read(cells[i], decimal)
    return np.where(np.isinf(values), np.nan, values), {i: unit for i, unit in units.items() if unit}
