import pytest


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    """Keeps a picture of the shared window when a test fails."""
    try:
        return (yield)
    except Exception as error:
        if window := item.funcargs.get("window"):
            picture = window.folder.parent / f"{item.name}.png"
            window.page.screenshot(path=picture)
            error.add_note(f"The window looked like {picture}")
        raise


@pytest.fixture
def show(project, window):
    def write_and_open(name, content):
        project.write({name: content})
        window.open(name)

    return write_and_open
