# shellcheck shell=sh
# Sourced by scripts/demo and scripts/test: makes the environment once, and again when pyproject.toml changes.
root=$(cd "$(dirname "$0")/.." && pwd)
venv=${SMARTSHOE_VENV:-$root/.venv}

# install NAME PIP_ARGUMENTS...
install() {
    stamp=$venv/installed-$1
    shift
    cmp -s "$root/pyproject.toml" "$stamp" && return
    python=${PYTHON:-python3}
    if ! "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
        echo "smartshoe needs Python 3.11 or newer. Install it, or name it in PYTHON." >&2
        exit 2
    fi
    echo "Setting up $venv; this takes a minute the first time." >&2
    [ -x "$venv/bin/pip" ] || "$python" -m venv "$venv"
    "$venv/bin/python" -m pip install --quiet --disable-pip-version-check "$@" >&2
    cp "$root/pyproject.toml" "$stamp"
}
