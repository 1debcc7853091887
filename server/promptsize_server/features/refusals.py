"""Why no trim is made, and what would work."""

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from promptsize.api.quick_fixes import ProtectionMistakes, WayForward, advice, ways_forward
from promptsize_server.features.diagnostics import first_mistake
from promptsize_server.summary import headline
from promptsize_server.view import View
from promptsize_server.workspace_edits import is_editable, preview

_MOST_REASONS = 2


def refusal_to_trim(view: View) -> JsonRpcException:
    message, trims = why_untouched(view), view.fixes.trims()
    if not (trims and view.fixes.target.is_over):
        return JsonRpcException(message, types.LSPErrorCodes.RequestFailed)
    ways = [way for way in ways_forward(trims) if not way.fix or is_editable(view, way.fix)]
    data = {"ways": [_way(view, way) for way in ways]}
    return JsonRpcException(f"{message} {advice(ways)}", types.LSPErrorCodes.RequestFailed, data)


def why_untouched(view: View) -> str:
    if mistake := first_mistake(view):
        return f"No automatic trim is safe until this is mended: {mistake}"
    target = view.fixes.target
    mistakes = map(ProtectionMistakes(view.project, target.report).about, [target.path, view.path])
    if obstacle := next(filter(None, [*mistakes, *target.report.obstacles]), None):
        return f"No automatic trim is safe until this is mended: {obstacle.message}"
    over = [each for each in target.subjects if each.standing == "over"]
    if not over:
        return "Nothing here is over budget."
    sizes = " ".join(
        f"{each.name}: {headline(each)}." if each.name else f"{headline(each)}."
        for each in over[:_MOST_REASONS]
    )
    if all(each.fits for each in over):
        return f"Automatic trims only go by the limits that the budget file enforces. {sizes}"
    return f"No automatic trim makes {target.name or 'this'} fit. {sizes}"


def _way(view: View, way: WayForward) -> dict[str, object]:
    return {"means": way.means, "fix": preview(view, way.fix) if way.fix else None}
