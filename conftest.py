"""How pytest runs: settings that reach the notebooks as well as tests/."""

import os
from pathlib import Path

import pytest

# pytest's own warning filter does not reach a kernel, but every kernel runs this file as it starts.
os.environ["PYTHONSTARTUP"] = str(Path(__file__).parent / "scripts" / "strict_kernel.py")
# The tests already share out the cores.
os.environ.setdefault("OMP_NUM_THREADS", "1")


@pytest.hookimpl(wrapper=True)
def pytest_cmdline_main(config):
    """Run the whole suite in parallel. Not in addopts, so that `pytest notebooks` needs only requirements.txt."""
    if config.pluginmanager.hasplugin("xdist") and not hasattr(config, "workerinput"):
        if config.option.numprocesses is None and not config.option.file_or_dir and not config.option.usepdb:
            config.option.numprocesses, config.option.maxprocesses = "auto", 4
        if config.option.numprocesses:
            config.option.dist = "loadfile"  # A notebook's cells must run in order, in one kernel.
    return (yield)
