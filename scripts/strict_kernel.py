"""Run by every kernel that the tests start, so that a warning in a cell is an error."""

import warnings

warnings.simplefilter("error")
warnings.filterwarnings("ignore", "For consistency across implementations")  # ipykernel's, about its own code
del warnings  # A lesson that forgets to import it must fail here too.
