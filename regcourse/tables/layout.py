"""Finding the table in a file's rows: its header, its data, and the titles and totals around them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, pairwise
from statistics import median_high, mode
from typing import Any

import numpy as np
import pandas as pd

from .cells import GAPS, is_number, is_word, label, progress, quote, renamed, some, unique_names
from .limits import check_file

Row = tuple[int, list[Any]]  # a line number and that line's cells
TOTALS = ("total", "totals", "grand total", "sum")
SAMPLE = 100  # how many lines decide the layout
UNEVEN = (
    "This file is not an even table: most rows have {} cells, but not {}. "
    "Put quotes round cells that hold the separator, or give the right separator= or header=."
)


def find_header(top: list[Row], numeric: list[int]) -> int | None:
    """The place in top of the row of names: the fullest row that has words where the rows below have numbers."""
    rows = [cells for _, cells in top]
    filled = [sum(map(bool, cells)) for cells in rows]
    usual = median_high(filled[len(rows) // 2 :])
    best, most, begun = None, 0, False
    for place, cells in enumerate(rows):
        kinds = [cells[j] for j in numeric if j < len(cells)]
        words, full = sum(map(is_word, kinds)), 3 * filled[place] > 2 * usual
        if not numeric and full:  # among labels, a name is a word that its column never repeats
            below = [row for row in rows[place + 1 :] if row != cells]
            repeats = sum(any(row[j : j + 1] == [cell] for row in below) for j, cell in enumerate(cells) if cell)
            return place if 2 * repeats <= filled[place] else None
        data = full and sum(map(is_number, kinds)) >= max(1, words)
        wide = 2 * filled[place] >= usual and (any(cells[1:]) or usual == 1)
        score = len(set(cells) - {""})
        # A blank line followed by new words ends a preamble, even one like "Rows, 397" that passes for data.
        fresh = 0 < place < 10 and top[place][0] > top[place - 1][0] + 1 and cells not in rows[:place]
        restart = fresh and words == len(numeric) and score >= max(filled[:place]) and (usual < 3 or not begun)
        fuller = not begun and score > most and (not data or score >= 2 * most)
        if words and wide and (restart or fuller):
            best, most = place, score
        begun = begun or data
        if begun and place >= 10:
            break
    return best


def find_names(
    start: list[Row], width: int, header: int | None, separator: str | None, notes: list[str]
) -> tuple[int | None, list[str], list[int]]:
    """From the first rows: the header's place among them, a name or "" for each column, and the numeric columns."""
    top = [(line, list(map(label, cells))) for line, cells in start]
    lower = [cells for _, cells in top[len(top) // 2 :][-20:] if len(cells) == width]
    by_column = enumerate(zip(*lower, strict=True))
    numeric = [j for j, cells in by_column if sum(map(is_number, cells)) >= max(1, sum(map(is_word, cells)))]
    if header:
        place = next((place for place, (line, _) in enumerate(top) if line == header), None)
        if place is None:
            raise ValueError(f"header={header}, but that line is empty or past the end. Count the lines from 1.")
    else:
        place = None if header is False else find_header(top, numeric)
    given = [] if place is None else top[place][1]
    if header is None and place is None:
        notes.append(
            f"Found no column names, so they are numbered. If line {top[0][0]} has them, give header={top[0][0]}."
        )
    elif header is None and place is not None and any(is_number(given[j]) for j in numeric if j < len(given)):
        notes.append(f"Took line {top[place][0]} as the column names. If it is data, give header=False.")
    # R writes no name over its row names.
    shift = len(given) == width - 1 > 0 and all(cells[-1] for cells in lower)
    names = [""] * shift + given
    if given and (any(any(cells[len(names) :]) for cells in lower) or (separator == " " and len(names) > width)):
        raise ValueError(UNEVEN.format(width, f"line {top[place or 0][0]}, which has {len(given)} column names"))
    return place, names + [""] * (width - len(names)), numeric


def split_table(
    rows: Iterator[Row], count: int, header: int | None, separator: str | None, notes: list[str]
) -> tuple[list[str], list[int], list[list[Any]]]:
    """The column names, the line number of each row of data, and those rows in packed blocks."""
    skipped = defaultdict[str, list[str]](list)

    def skip(reason: str, line: int, cells: list[Any]) -> None:
        skipped[reason].append(f"line {line} ({quote(' '.join(filter(None, map(label, cells))))})")

    def filled_rows() -> Iterator[Row]:
        for line, cells in rows:
            if any(map(label, cells)):
                yield line, cells
            else:
                skipped["empty lines"].append(f"line {line}")

    source = filled_rows()
    start = list(islice(source, SAMPLE + (header or 0)))
    if not start or not count:
        raise ValueError("This file is empty. Check that it was saved, and that it is the one you meant.")
    width = mode(len(cells) for _, cells in start[len(start) // 2 :])
    check_file(count, width)
    place, names, numeric = find_names(start, width, header, separator, notes)
    for line, cells in start[: place or 0]:
        skip("lines above the column names", line, cells)
    width, known = len(names), [name.lower() for name in names if name]

    def is_header(cells: list[Any]) -> bool:
        texts = filter(None, map(label, cells))
        return bool(known) and next(texts, "").lower() == known[0] and [text.lower() for text in texts] == known[1:]

    lines, blocks, block, short = list[int](), list[list[Any]](), list[list[Any]](), list[str]()
    body = chain(start[0 if place is None else place + 1 :], source, [(0, [])])
    for (line, cells), (_, following) in progress(pairwise(body), "Reading", count):
        first = label(cells[0])
        lone = width > 1 and not any(map(label, islice(cells, 1, None))) and is_word(first)
        apart = not lines or lines[-1] < line - 1
        if is_header(cells):
            skip("repeats of the column names", line, cells)
        elif lone and (len(cells) == 1 or (0 in numeric and width > 2) or is_header(following) or (apart and lines)):
            skip("titles and remarks", line, cells)
        elif place is not None and not lines and is_units(list(map(label, cells)), numeric):
            skip("units or further names", line, cells)
        elif first.lower().rstrip(":") in TOTALS and not any(map(label, following[1:])):
            skip("a closing total", line, cells)
        elif any(map(label, cells[width:])) or (separator == " " and len(cells) < width):
            skip(f"rows that don't have {width} cells", line, cells)
        else:
            if len(cells) != width:
                short += [f"line {line}"] * any(names[len(cells) :])
                cells = (cells + [""] * width)[:width]
            lines.append(line)
            block.append(cells)
        if block and (len(block) == 200 or not following):
            blocks.append(pack(block, text=separator is not None))
            block = []
    uneven = skipped.get(f"rows that don't have {width} cells", [])
    if len(uneven) > max(1, len(lines) / 10):
        raise ValueError(UNEVEN.format(width, some(uneven, len(uneven))))
    if not lines:
        raise ValueError("This file has no rows of data below its first line. Check that the whole table was saved.")
    notes += [f"Left out {reason}: {some(places, len(places))}." for reason, places in skipped.items()]
    if short:
        notes.append(f"Filled the end of short rows with gaps: {some(short, len(short))}.")
    return names, lines, blocks


def is_units(cells: list[str], numeric: list[int]) -> bool:
    """Whether a row has only the likes of "kg" and "mm" where numbers belong. One word in a full row is a stray."""
    units = [cells[j] for j in numeric if j < len(cells) and cells[j]]
    alone = len(units) == sum(map(bool, cells)) and not set(units) & set(GAPS)
    return (alone or sum(map(is_word, units)) > 1) and not any(map(is_number, units))


def ends_with_sums(table: pd.DataFrame) -> bool:
    """Whether the last row holds a column's sum, whatever it is called. With five terms, that is no accident."""
    for _, column in table.select_dtypes("number").items():
        above, last = column.iloc[:-1].astype(float), column.iloc[-1]
        if (above > 0).sum() >= 5 and last > 1.5 * above.max() and np.isclose(above.sum(), last, rtol=1e-4, atol=0):
            return True
    return False


def pack(rows: list[list[Any]], text: bool) -> list[Any]:
    """Rows turned into columns. Text is joined up, as a string for each cell takes many times the memory."""
    return ["\0".join(cells) if text else cells for cells in zip(*rows, strict=True)]


def unpack(part: Any) -> Sequence[Any]:
    return part.split("\0") if isinstance(part, str) else part


def filled_columns(given: list[str], lines: pd.Index, blocks: list[list[Any]], notes: list[str]) -> Iterable[pd.Series]:
    filled = [j for j in range(len(given)) if any(label(cell) for block in blocks for cell in unpack(block[j]))]
    if empty := [quote(given[j]) if given[j] else f"column {j + 1}" for j in sorted({*range(len(given))} - {*filled})]:
        notes.append(f"Left out empty columns: {some(empty, len(empty))}.")
    names = unique_names(given[j] for j in filled)
    if any(given):
        notes += renamed((given[j] for j in filled), names)
    for j, name in progress(zip(filled, names, strict=True), "Cleaning", len(names)):
        cells = chain.from_iterable(unpack(block[j]) for block in blocks)
        yield pd.Series(np.fromiter(cells, object, len(lines)), lines, object, name)
