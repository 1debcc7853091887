import os
from pathlib import Path

import pytest
from hypothesis import settings

from tests.workspace import Workspace

settings.register_profile("quick", derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def corpus():
    if not os.environ.get("PROMPTSIZE_CORPUS"):
        pytest.skip("PROMPTSIZE_CORPUS doesn't name a folder of real prompts")
    return Path(os.environ["PROMPTSIZE_CORPUS"]).resolve()


@pytest.fixture(scope="session", autouse=True)
def _own_environment(tmp_path_factory):
    """Keeps the user's cache, git configuration and CI settings out of the tests."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("GIT_", "GITHUB_")) or name in ("FORCE_COLOR", "NO_COLOR"):
                patch.delenv(name)
        patch.setenv("PROMPTSIZE_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
        for role in ("AUTHOR", "COMMITTER"):
            patch.setenv(f"GIT_{role}_NAME", "Test")
            patch.setenv(f"GIT_{role}_EMAIL", "test@example.com")
        yield


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    folder = tmp_path.resolve() / "project"
    folder.mkdir()
    monkeypatch.chdir(folder)
    return Workspace(folder)
