"""Run by every kernel that the tests start, so that a warning in a cell is an error."""

import warnings

warnings.simplefilter("error")
del warnings  # A lesson that forgets to import it must fail here too.
