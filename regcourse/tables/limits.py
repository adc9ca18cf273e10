"""The largest table that the course takes on: beyond this, a laptop runs short of time or memory."""

MAX_ROWS = 200_000
MAX_COLUMNS = 2_000  # counted after text columns are encoded
MAX_CELLS = 20_000_000  # rows times columns
