"""The count of selected text."""

from typing import Any

from promptsize.api import tokenizers
from promptsize_server.view import View


def count(view: View, params: Any) -> dict[str, Any]:
    chosen = view.project.budgets.configuration(view.path).tokenizer
    own = view.prompts[0].parsed.tokenizer if view.prompts else None
    tokenizer = own or chosen or tokenizers.by_name(tokenizers.DEFAULT)
    text = view.document.positions.source.text
    offset = view.document.offset
    tokens = sum(tokenizer.count(text[offset(r.start) : offset(r.end)]) for r in params.ranges)
    return {"tokens": tokens, "exact": tokenizer.exact, "tokenizer": tokenizer.name}
