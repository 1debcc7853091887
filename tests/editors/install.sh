#!/usr/bin/env bash
# Puts VS Code (as code-server), Neovim and two fonts in .editors/, and makes sure of Chromium.
set -euo pipefail
cd "$(dirname "$0")/../.."

fail() { echo "$1" >&2; exit 1; }

command -v micromamba >/dev/null || fail "The editor tests need micromamba on PATH."
rm -rf .editors
micromamba create --quiet --yes --prefix "$PWD/.editors" --file tests/editors/environment.yml

if [ -z "${CHROMIUM:-}" ] && ! command -v chromium >/dev/null; then
  if [ "$(id -u)" != 0 ] || ! command -v apt-get >/dev/null; then
    fail "The editor tests need chromium on PATH, or a Chrome executable's path in CHROMIUM."
  fi
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends chromium
fi
