"""The core's fixes as code actions."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from lsprotocol import types

from promptsize_server.command_names import CommandName
from promptsize_server.features import card_additions
from promptsize_server.features.diagnostics import diagnostic
from promptsize_server.view import View
from promptsize_server.workspace_edits import is_editable, preview, workspace_edit

if TYPE_CHECKING:
    from promptsize.api.quick_fixes import QuickFix, Shortening

_QUICK_FIX = types.CodeActionKind.QuickFix.value
_REFACTOR = types.CodeActionKind.Refactor.value
_FIX_ALL = "source.fixAll.promptsize"
# Editors ask after each keystroke, only to draw a light bulb. Trying out trims takes too long for
# that in a very large file, so there they wait until the user asks.
_LONGEST_UNASKED = 100_000
OPTIONS = types.CodeActionOptions([_QUICK_FIX, _FIX_ALL, _REFACTOR])


def code_actions(
    view: View, params: types.CodeActionParams
) -> Sequence[types.CodeAction | types.Command] | None:
    if not view.is_ours:
        return None
    is_automatic = params.context.trigger_kind == types.CodeActionTriggerKind.Automatic
    if is_automatic and not params.context.only and len(view.document.text) > _LONGEST_UNASKED:
        return None
    if not view.client.takes_code_actions:
        return _as_commands(view)
    only = [getattr(each, "value", each) for each in params.context.only or [_QUICK_FIX, _REFACTOR]]

    def is_wanted(kind: str) -> bool:
        return any(f"{kind}.".startswith(f"{each}.") for each in only)

    actions = list(_quick_fixes(view, params.range)) if is_wanted(_QUICK_FIX) else []
    if is_wanted(_FIX_ALL) and (safe := view.fixes.fix_all()) and _applies(view, safe):
        actions.append(_action(view, _FIX_ALL, safe, params.range))
    if is_wanted(_REFACTOR) and (prose := view.document.prose):
        actions += card_additions.actions(view, prose, params.range.start)
    return actions


def _quick_fixes(view: View, where: types.Range) -> Iterator[types.CodeAction]:
    from promptsize.api.quick_fixes import Shortening

    for fix in view.fixes.menu(*view.offsets(where), has_model=view.client.offers_shortening):
        if isinstance(fix, Shortening):
            yield _shortening(view, fix, where.start)
        elif _applies(view, fix):
            yield _action(view, _QUICK_FIX, fix, where)


def _shortening(view: View, shortening: "Shortening", cursor: types.Position) -> types.CodeAction:
    title, uri = shortening.title, view.document.uri
    arguments = [uri, cursor] if shortening.section else [uri]
    command = types.Command(
        title, view.client.shorten_command or CommandName.SHORTEN, arguments=arguments
    )
    return types.CodeAction(title, _QUICK_FIX, command=command)


def _action(view: View, kind: str, fix: "QuickFix", where: types.Range) -> types.CodeAction:
    client = view.client
    prefers = client.capability("text_document.code_action.is_preferred_support")
    answered = _answered(view, fix, where)
    action = types.CodeAction(fix.title, kind, answered, (prefers and fix.preferred) or None)
    if client.preview_command and (fix.lossy or fix.new_files):
        action.command = types.Command(
            fix.title, client.preview_command, arguments=[preview(view, fix)]
        )
    elif fix.new_files:
        arguments = [view.document.uri, *view.offsets(where), fix.title]
        action.command = types.Command(fix.title, CommandName.APPLY_FIX, arguments=arguments)
    else:
        action.edit = workspace_edit(view, fix)
    return action


def _as_commands(view: View) -> list[types.Command]:
    trims = view.fixes.trims() if view.client.applies_edits else None
    fix = trims.to_fit() if trims else None
    return (
        [types.Command(fix.title, CommandName.TRIM_TO_FIT, arguments=[view.document.uri])]
        if fix
        else []
    )


def _applies(view: View, fix: "QuickFix") -> bool:
    client = view.client
    if not is_editable(view, fix):
        return False
    if fix.new_files and not (client.preview_command or client.applies_edits):
        return False
    # A budget file can't name a document that has no file.
    return view.document.is_its_file or all(source.path == view.path for source in fix.changes)


def _answered(view: View, fix: "QuickFix", where: types.Range) -> list[types.Diagnostic] | None:
    start, end = view.offsets(where)
    found = [f for f in view.findings if f.rule == fix.rule and f.path == view.path]
    touched = [f for f in found if f.start <= end and start <= f.end]
    return [diagnostic(view, finding) for finding in touched or found] or None
