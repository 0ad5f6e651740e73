#!/usr/bin/env bash
# Installs the course in /opt/knncourse, as root on Debian or Ubuntu.
# Usage: setup.sh [FOLDER], where FOLDER holds the course's pyproject.toml.
set -euo pipefail
project="$(realpath "${1:-/autograder/source}")"
cd /

# Students' code may run as another user, who must be able to read Python and its packages.
umask 022
export DEBIAN_FRONTEND=noninteractive UV_PYTHON_INSTALL_DIR=/opt/python UV_NO_CACHE=1
export SSL_CERT_FILE=/etc/ssl/certs/ca-certificates.crt # So that uv trusts what the system does.

apt-get update -qq
apt-get install -y -qq --no-install-recommends ca-certificates libseccomp2 python3-venv tzdata

work="$(mktemp -d)"
trap 'rm -rf "$work"' EXIT
python3 -m venv "$work/tools"
"$work/tools/bin/pip" install --quiet --no-cache-dir uv
uv() { "$work/tools/bin/uv" --quiet "$@"; }

# uv takes the system's Python if it is new enough, and otherwise fetches one.
python=/usr/bin/python3
"$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' || python=3.12
uv venv --clear --python "$python" /opt/knncourse
export VIRTUAL_ENV=/opt/knncourse

# uv keeps the versions that its output file names, the instructor's, wherever they fit here.
[ ! -f "$project/versions.txt" ] || cp "$project/versions.txt" "$work"
uv pip compile "$project/pyproject.toml" --output-file "$work/versions.txt"
uv pip install --compile-bytecode --requirements "$work/versions.txt" "$project"

# That user must not read this copy of the solutions. The self-test guards the installed one.
chmod 700 "$project"
/opt/knncourse/bin/knncourse --help >/dev/null
