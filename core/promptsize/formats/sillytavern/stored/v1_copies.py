"""The fields that many cards repeat at their top level, for older front ends."""

from promptsize.syntax.json_nodes import Node


def v1_copies(root: Node) -> dict[str, Node]:
    """Finds the top-level members that equal the one of their name in `data`.

    An edit to a field is made to its copy too. One that already differs is left as it is.
    """
    data = root.get("data")
    fields = data.value if data and isinstance(data.value, dict) else {}
    copies = ((key, root.get(key)) for key in fields)
    return {key: copy for key, copy in copies if copy and copy.value == fields[key]}
