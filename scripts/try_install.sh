#!/usr/bin/env bash
# Install the course in a new environment outside the checkout, copy the lessons, and run them all there.
#
#   bash scripts/try_install.sh wheel|git|lowest [PYTHON]
#
#   wheel    from a wheel built now
#   git      from the last commit, by its git URL
#   lowest   the wheel, on the lowest versions that pyproject.toml admits; runs tests/ on them too
#
# Needs uv in .venv, which `make lint` and `make installs` put there.
set -euo pipefail

how=${1:?say wheel, git or lowest}
project=$(cd "$(dirname "$0")/.." && pwd)
uv=$project/.venv/bin/uv
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

"${2:-$project/.venv/bin/python}" -m venv "$work/env"
python=$work/env/bin/python
install() { "$uv" pip install --quiet --python "$python" "$@"; }
build() { "$uv" build --quiet --python "$python" --out-dir "$work/dist" "$project"; }

case $how in
  wheel) build; install "$work"/dist/*.whl ;;
  git) "$python" -m pip install --quiet "git+file://${project// /%20}" ;;
  lowest) build; install --resolution lowest-direct -r "$project/pyproject.toml" "$work"/dist/*.whl ;;
  *) echo "say wheel, git or lowest, not $how" >&2; exit 2 ;;
esac

cd "$work"
env/bin/regcourse "mes leçons" --copy-only
diff <(cd "$project/notebooks" && ls ./*.ipynb) <(cd "mes leçons" && ls ./*.ipynb)
PYTHONSTARTUP=$project/scripts/strict_kernel.py "$python" -m pytest -q --nbval --nbval-current-env "mes leçons"

if [ "$how" = lowest ]; then
  cd "$project"
  install -r pyproject.toml --extra test  # Adds the test tools, and keeps the versions already there.
  "$python" -m pytest -q -n 2 tests
fi
