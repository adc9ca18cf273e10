"""Run by every kernel that the tests start, so that a warning in a cell is an error."""

import warnings

warnings.simplefilter("error")
# The kernel itself warns as it starts and stops, and would die of it.
warnings.filterwarnings("ignore", module=r"(ipykernel|tornado)\.")
del warnings  # A lesson that forgets to import it must fail here too.
