"""What some tests need and a system may lack. Asking for a missing thing skips the test."""

import os
import re
import shutil

import pytest

IS_WINDOWS = os.name == "nt"
_PRIVILEGE_NOT_HELD = 1314

windows = pytest.mark.skipif(not IS_WINDOWS, reason="needs Windows")
posix = pytest.mark.skipif(IS_WINDOWS, reason="needs POSIX signals or permissions")


def program(name):
    """Returns the path of a program on PATH."""
    return shutil.which(name) or pytest.skip(f"needs {name}, which is not on PATH")


def symlink(path, target):
    """Makes a link. Windows refuses most users, and Wine 8 reports success but makes none."""
    try:
        os.symlink(target, path)
    except OSError as error:
        if getattr(error, "winerror", None) != _PRIVILEGE_NOT_HELD:
            raise
    if not os.path.islink(path):
        pytest.skip("needs symlinks, which can't be made here")


def file_name(name):
    if IS_WINDOWS and re.search(r'[<>:"|?*\x00-\x1f]', str(name)):
        pytest.skip("needs a file name that Windows forbids")


def package_index():
    if os.environ.get("PIP_NO_INDEX"):
        pytest.skip("needs a package index, which PIP_NO_INDEX turns off")


def ending_of_child_processes():
    """Wine 8's taskkill has no /T."""
    if IS_WINDOWS:
        import ctypes

        if hasattr(ctypes.windll.ntdll, "wine_get_version"):
            pytest.skip("needs taskkill /T, which Wine lacks")
