"""The core's fixes as code actions."""

from collections.abc import Sequence

from lsprotocol import types

from promptsize.api.editor import QuickFix
from promptsize_server.features.commands import TRIM_TO_FIT
from promptsize_server.features.diagnostics import diagnostic
from promptsize_server.view import View
from promptsize_server.workspace_edits import workspace_edit

_QUICK_FIX = types.CodeActionKind.QuickFix.value
_FIX_ALL = "source.fixAll.promptsize"
# Editors ask after each keystroke, only to draw a light bulb. Trying out trims takes too long for
# that in a very large file, so there they wait until the user asks.
_LONGEST_UNASKED = 100_000
OPTIONS = types.CodeActionOptions([_QUICK_FIX, _FIX_ALL])


def code_actions(
    view: View, params: types.CodeActionParams
) -> Sequence[types.CodeAction | types.Command] | None:
    if not view.scope.files and not view.budget_file:
        return None
    is_automatic = params.context.trigger_kind == types.CodeActionTriggerKind.Automatic
    if is_automatic and not params.context.only and len(view.document.text) > _LONGEST_UNASKED:
        return None

    if not view.client.takes_code_actions:
        return _as_commands(view)

    def is_wanted(kind: str) -> bool:
        return any(f"{kind}.".startswith(f"{each}.") for each in only)

    only = [getattr(each, "value", each) for each in params.context.only or [_QUICK_FIX]]
    fixes: list[tuple[str, QuickFix]] = []
    if is_wanted(_QUICK_FIX):
        fixes += ((_QUICK_FIX, fix) for fix in view.fixes.at(*view.offsets(params.range)))
    if is_wanted(_FIX_ALL) and (trims := view.fixes.trims()) and (safe := trims.tidy()):
        fixes.append((_FIX_ALL, safe))
    prefers = view.client.capability("text_document.code_action.is_preferred_support")
    return [
        types.CodeAction(
            fix.title,
            kind,
            _answered(view, fix, params.range),
            (prefers and fix.preferred) or None,
            edit=edit,
        )
        for kind, fix in fixes
        if _applies(view, fix) and (edit := workspace_edit(view, fix))
    ]


def _as_commands(view: View) -> list[types.Command]:
    trims = view.fixes.trims() if view.client.applies_edits else None
    fix = trims.to_fit() if trims else None
    return [types.Command(fix.title, TRIM_TO_FIT, arguments=[view.document.uri])] if fix else []


def _applies(view: View, fix: QuickFix) -> bool:
    """Tells whether a fix can be made. A budget file can't name a document that has no file."""
    return view.document.is_its_file or all(source.path == view.path for source in fix.changes)


def _answered(view: View, fix: QuickFix, where: types.Range) -> list[types.Diagnostic] | None:
    start, end = view.offsets(where)
    found = [f for f in view.report.findings if f.rule == fix.rule and f.path == view.path]
    touched = [f for f in found if f.start <= end and start <= f.end]
    return [diagnostic(view, finding) for finding in touched or found] or None
