#!/usr/bin/env bash
# Runs a Windows program under Wine, with its drive C: in .windows/ and nothing to download.
set -euo pipefail

WINEPREFIX=$(realpath "$(dirname "$0")/../../.windows/wine")
export WINEPREFIX WINEDEBUG=-all PIP_NO_INDEX=1
# These would fetch Mono and Gecko, and add to the desktop's menus.
export WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe=
# This lets names hold any letter, and gives Windows its Western code page, 1252.
export LC_ALL=C.UTF-8
# Compiled tests record their paths, so they can't be shared with this system's Python.
export PYTHONPYCACHEPREFIX='C:\pycache'

# Python won't start under Wine if a standard stream is a file.
wine "$@" </dev/null 2>&1 | cat
