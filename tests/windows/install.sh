#!/usr/bin/env bash
# Puts Windows Python and the tests' libraries in .windows/, and makes sure of Wine.
set -euo pipefail
cd "$(dirname "$0")/../.."

fail() { echo "$1" >&2; exit 1; }

command -v micromamba >/dev/null || fail "The Windows tests need micromamba on PATH."
linker=x86_64-w64-mingw32-ld
if ! command -v wine >/dev/null || ! command -v $linker >/dev/null; then
  if [ "$(id -u)" != 0 ] || ! command -v apt-get >/dev/null; then
    fail "The Windows tests need wine and $linker on PATH."
  fi
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends \
    wine wine64 binutils-mingw-w64-x86-64
fi

rm -rf .windows
# Python 3.12 calls functions that Wine 8 doesn't have.
micromamba create --quiet --yes --prefix "$PWD/.windows/python" --platform win-64 \
  --channel conda-forge python=3.11

# Libraries written in Rust call ProcessPrng, which Wine 8 has only under an older name.
printf 'EXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >.windows/random.def
$linker --shared -e 0 -o .windows/python/bcryptprimitives.dll .windows/random.def

tests/windows/wine.sh .windows/python/python.exe -m venv .windows/venv
# pip reads markers as for this system, so it would leave out colorama.
.venv/bin/pip install --quiet --disable-pip-version-check --no-compile \
  --target .windows/venv/Lib/site-packages \
  --platform win_amd64 --python-version 3.11 --only-binary=:all: '.[dev]' colorama
cp tests/windows/sitecustomize.py .windows/venv/Lib/site-packages
