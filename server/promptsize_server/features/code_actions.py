"""The core's fixes as code actions."""

from lsprotocol import types

from promptsize.fixes.proposal import QuickFix
from promptsize.fixes.quick_fixes import quick_fixes, safe_fix
from promptsize_server import uris
from promptsize_server.features.diagnostics import diagnostic
from promptsize_server.view import View
from promptsize_server.workspace_edits import workspace_edit

_QUICK_FIX = types.CodeActionKind.QuickFix.value
_FIX_ALL = "source.fixAll.promptsize"
# Editors ask after each keystroke, only to draw a light bulb. Trying out trims takes too long for
# that in a very large file, so there they wait until the user asks.
_LONGEST_UNASKED = 100_000
OPTIONS = types.CodeActionOptions([_QUICK_FIX, _FIX_ALL])


def code_actions(view: View, params: types.CodeActionParams) -> list[types.CodeAction] | None:
    if not view.scope.files and not view.budget_file:
        return None
    is_automatic = params.context.trigger_kind == types.CodeActionTriggerKind.Automatic
    if is_automatic and not params.context.only and len(view.document.text) > _LONGEST_UNASKED:
        return None

    def is_wanted(kind: str) -> bool:
        return any(f"{kind}.".startswith(f"{each}.") for each in only)

    only = [getattr(each, "value", each) for each in params.context.only or [_QUICK_FIX]]
    subject = view.project, view.report, view.path
    fixes: list[tuple[str, QuickFix]] = []
    if is_wanted(_QUICK_FIX):
        fixes += ((_QUICK_FIX, fix) for fix in quick_fixes(*subject, *view.offsets(params.range)))
    if is_wanted(_FIX_ALL) and (safe := safe_fix(*subject)):
        fixes.append((_FIX_ALL, safe))
    return [
        types.CodeAction(
            fix.title, kind, _answered(view, fix, params.range), fix.preferred or None, edit=edit
        )
        for kind, fix in fixes
        if _applies(view, fix) and (edit := workspace_edit(view, fix))
    ]


def _applies(view: View, fix: QuickFix) -> bool:
    """A budget file can't name a document that has no file."""
    has_file = uris.edited_path(view.document.uri) is not None
    return has_file or all(source.path == view.path for source in fix.changes)


def _answered(view: View, fix: QuickFix, where: types.Range) -> list[types.Diagnostic] | None:
    start, end = view.offsets(where)
    found = [f for f in view.report.findings if f.rule == fix.rule and view.holds(f.location)]
    touched = [f for f in found if f.location.start <= end and start <= f.location.end]
    return [diagnostic(view, finding) for finding in touched or found] or None
