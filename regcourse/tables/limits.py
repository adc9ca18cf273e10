"""The largest table that the course takes on: beyond this, a laptop runs short of time or memory."""

MAX_ROWS = 200_000
MAX_COLUMNS = 2_000  # counted after text columns are encoded
MAX_CELLS = 20_000_000  # rows times columns


def check_table(rows: int, columns: int) -> None:
    if rows > MAX_ROWS or columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise ValueError(
            f"The table is too large: {rows:,} rows by {columns:,} columns to learn from. The limits are "
            f"{MAX_ROWS:,} rows, {MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells, where a text column counts once "
            "for each of its values. Take a sample of the rows, or drop some columns."
        )


def check_file(rows: int, columns: int, size: int = 0) -> None:
    """Refuse only what is far too large: titles, ids and the target don't count towards the limits."""
    if max(rows / MAX_ROWS, columns / MAX_COLUMNS, rows * columns / MAX_CELLS, size / (20 * MAX_CELLS)) > 1.5:
        found = f"{size / 1e6:,.0f} MB" if size else f"{rows:,} lines of {columns:,} columns"
        raise ValueError(
            f"This file is too large: {found}. The limit is {MAX_ROWS:,} rows, {MAX_COLUMNS:,} columns and "
            f"{MAX_CELLS:,} cells. Save a sample of its rows, or fewer columns, and read that."
        )
