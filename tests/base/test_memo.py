from types import SimpleNamespace

from promptsize.base.disk import Disk
from promptsize.base.memo import Memo, stored


def stored_in(module):
    def function(owner):
        return module

    function.__module__ = module
    return stored(function)


def test_stored_functions_of_one_name_in_two_modules_are_told_apart():
    owner, one, other = SimpleNamespace(memo=Memo(Disk())), stored_in("one"), stored_in("other")
    assert one(owner) == "one"
    assert owner.memo.knows(one)
    assert not owner.memo.knows(other)
    assert other(owner) == "other"
