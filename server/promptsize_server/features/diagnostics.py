"""The core's findings as diagnostics."""

from collections.abc import Iterator

from lsprotocol import types

from promptsize.checks.rules import grew, over_budget
from promptsize.model.findings import Finding
from promptsize_server.view import View

_SEVERITIES = {"error": types.DiagnosticSeverity.Error, "warning": types.DiagnosticSeverity.Warning}


def diagnostics(view: View) -> Iterator[tuple[str, object, types.Diagnostic]]:
    """Each with its file's URI, and an identity, since several documents can lead to it."""
    for finding in view.report.findings:
        identity = finding.location.start, finding.rule, finding.message
        yield view.uri(finding.path), identity, diagnostic(view, finding)


def diagnostic(view: View, finding: Finding) -> types.Diagnostic:
    return types.Diagnostic(
        view.range(finding.location),
        finding.message,
        _SEVERITIES[finding.severity],
        code=finding.rule,
        source="promptsize",
        # Editors fade the text that has this tag.
        tags=[types.DiagnosticTag.Unnecessary] if is_past_limit(finding) else None,
    )


def is_past_limit(finding: Finding) -> bool:
    return finding.rule in (over_budget.RULE.name, grew.RULE.name)
