"""The set-up around the course: that the notebook tests can fail, the refresh command, and make's Python check."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

PROJECT = Path(__file__).parents[1]


def run(*command, **options):
    return subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", **options)


def test_a_warning_or_a_changed_number_fails_a_notebook(tmp_path):
    for name in ["pyproject.toml", "conftest.py"]:
        shutil.copy(PROJECT / name, tmp_path)
    shutil.copytree(PROJECT / "scripts", tmp_path / "scripts")
    (tmp_path / "notebooks").mkdir()
    stored = {
        "import sys, warnings; print(sys.prefix)": f"{sys.prefix}\n",
        "print(0.25)": "0.26\n",
        "warnings.warn('one that Python hides', PendingDeprecationWarning); print(1)": "1\n",
    }
    cells = [
        new_code_cell(code, execution_count=1, outputs=[new_output("stream", text=stored[code])]) for code in stored
    ]
    kernel = {"name": "elsewhere", "display_name": "Not installed"}
    nbformat.write(new_notebook(cells=cells, metadata={"kernelspec": kernel}), tmp_path / "notebooks/lesson.ipynb")

    env = {name: value for name, value in os.environ.items() if name != "PYTHONSTARTUP"}
    said = run(sys.executable, "-m", "pytest", "--color=no", cwd=tmp_path, env=env).stdout
    assert "2 failed, 1 passed" in said
    assert "Cell 1: Cell outputs differ" in said
    assert "Cell 2: Cell execution caused an exception" in said


def test_refresh_stores_the_picture_and_nothing_of_the_run(tmp_path):
    path = tmp_path / "lesson.ipynb"
    source = """
import ipywidgets
bundle = ipywidgets.IntSlider()._repr_mimebundle_() | {"image/png": "AAAA", "text/plain": "a view"}
display(bundle, metadata={"image/png": {"alt": "A line"}}, raw=True)
"""
    cell = new_code_cell(source, metadata={"execution": {"iopub.status.busy": "2020-01-01T00:00:00Z"}})
    nbformat.write(new_notebook(cells=[cell]), path)
    versions = []
    for _ in range(2):
        run(sys.executable, PROJECT / "scripts/refresh.py", path, check=True)
        versions.append(path.read_bytes())
    assert versions[0] == versions[1]
    notebook = nbformat.read(path, 4)
    [output] = notebook.cells[0].outputs
    assert output.data == {"image/png": "AAAA", "text/plain": "a view"}
    assert output.metadata["image/png"].alt == "A line"
    assert "widgets" not in notebook.metadata and not notebook.cells[0].metadata


def test_refresh_does_not_store_a_warning(tmp_path):
    path = tmp_path / "lesson.ipynb"
    nbformat.write(new_notebook(cells=[new_code_cell("import sys; print('care' + 'ful', file=sys.stderr)")]), path)
    before = path.read_bytes()
    result = run(sys.executable, PROJECT / "scripts/refresh.py", path)
    assert result.returncode and "careful" in result.stderr
    assert path.read_bytes() == before


@pytest.mark.skipif(os.name == "nt" or not shutil.which("make"), reason="needs make and a POSIX shell")
def test_make_explains_an_old_python(tmp_path):
    for name in ["Makefile", "pyproject.toml", "requirements.txt"]:
        shutil.copy(PROJECT / name, tmp_path)
    old = tmp_path / "old_python"
    old.write_text(f'#!/bin/sh\nexec "{sys.executable}" -c "import sys; sys.version_info = (3, 10, 13); $2"\n')
    old.chmod(0o755)
    result = run("make", "lab", "PYTHON=./old_python", cwd=tmp_path)
    assert result.returncode and "needs Python 3.11 or newer" in result.stdout
    assert not (tmp_path / ".venv").exists()
