"""The core's findings as diagnostics."""

from collections.abc import Iterator

from lsprotocol import types

from promptsize.api import Finding
from promptsize_server.view import View

_SEVERITIES = {"error": types.DiagnosticSeverity.Error, "warning": types.DiagnosticSeverity.Warning}


def diagnostics(view: View) -> Iterator[tuple[str, object, types.Diagnostic]]:
    """Yields each diagnostic with its file's URI and an identity.

    The identity is needed since several documents can lead to one finding.
    """
    for finding in view.findings:
        identity = finding.start, finding.rule, finding.message
        yield view.uri(finding.path), identity, diagnostic(view, finding)
    document = view.document
    for (_, start, end), message in document.prose.mistakes if document.prose else ():
        where, severity = document.positions.range(start, end), _SEVERITIES["error"]
        found = types.Diagnostic(where, message, severity, code="unreadable", source="promptsize")
        yield document.uri, (start, message), found


def first_mistake(view: View) -> str | None:
    """Says what keeps a prose view from being saved."""
    prose = view.document.prose
    return str(prose.mistakes[0]) if prose and prose.mistakes else None


def diagnostic(view: View, finding: Finding) -> types.Diagnostic:
    # Editors fade the text that has this tag.
    faded = types.DiagnosticTag.Unnecessary
    tags = view.client.capability("text_document.publish_diagnostics.tag_support.value_set")
    # Another prompt's overshoot doesn't say where in this file the limit falls.
    is_faded = is_past_limit(finding) and finding in view.report.findings
    return types.Diagnostic(
        view.range_of(finding),
        finding.message,
        _SEVERITIES[finding.severity],
        code=finding.rule,
        source="promptsize",
        tags=[faded] if is_faded and faded in (tags or ()) else None,
    )


def is_past_limit(finding: Finding) -> bool:
    return finding.rule in ("over-budget", "grew")
