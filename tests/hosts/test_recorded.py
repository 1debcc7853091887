"""What promptsize says that a host loads, against what the real one sent.

`make test-hosts` holds the recordings to the hosts themselves.
"""

import pytest

from promptsize.model.hosts.catalogue import HOSTS
from tests.hosts import facts
from tests.hosts.cases import CASES

RECORDED = facts.recorded()


@pytest.mark.parametrize("name", CASES)
def test_what_we_say_loads_is_what_was_sent(workspace, name):
    case = CASES[name]
    facts.build(workspace, case, case.files)
    facts.assert_alike(facts.ours(workspace.folder, case), RECORDED[name])


@pytest.mark.parametrize("name", CASES)
def test_not_loaded_names_what_the_host_refused(workspace, name):
    case = CASES[name]
    budget = {"promptsize.toml": f'[budget]\nhosts = ["{case.host}"]'}
    facts.build(workspace, case, case.files | budget)
    findings = workspace.json("check")["findings"]
    own = HOSTS[case.host].title
    reported = {f["path"] for f in findings if f["rule"] == "not-loaded" and own in f["message"]}
    assert reported == set(case.not_loaded)
    refused = {path.split("/")[-2] for path in reported if path.endswith("SKILL.md")}
    assert refused.isdisjoint(RECORDED[name]["skills"].split())
