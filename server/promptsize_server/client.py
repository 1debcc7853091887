"""What the editor said about itself."""

from functools import reduce
from typing import Any

from lsprotocol import types

from promptsize_server.positions import Encoding


class Client:
    def __init__(self, params: types.InitializeParams, encoding: str) -> None:
        given = params.initialization_options
        options = given if isinstance(given, dict) else {}
        self.encoding = Encoding(encoding)
        self.wants_status = bool(options.get("status"))
        self.wants_semantic_tokens = bool(options.get("semanticTokens", True))
        self.lens_command = str(options.get("lensCommand") or "")
        self.prose_command = str(options.get("proseCommand") or "")
        self.preview_command = str(options.get("previewCommand") or "")
        self.shorten_command = str(options.get("shortenCommand") or "")
        self.has_model = bool(options.get("askModel"))
        self.rewriter = str(options.get("rewriter") or "").strip()
        """A shell command. Only the user's own settings may give one, so it has no other source."""
        self._capabilities = params.capabilities
        self.watches = bool(
            self.capability("workspace.did_change_watched_files.dynamic_registration")
        )
        self.takes_code_actions = bool(
            self.capability("text_document.code_action.code_action_literal_support")
        )
        """If not, a quick fix can only be a command."""
        self.applies_edits = bool(self.capability("workspace.apply_edit"))

    @property
    def offers_shortening(self) -> bool:
        """Whether it has a model, and a quick fix can bring the result before the user."""
        shows_result = self.shorten_command if self.preview_command else self.applies_edits
        return bool((self.rewriter or self.has_model) and shows_result)

    def capability(self, name: str) -> Any:
        """Looks a capability up by its dotted name in lsprotocol. Returns None if it is lacking."""
        return reduce(_step, name.split("."), self._capabilities)


def _step(capabilities: Any, name: str) -> Any:
    return capabilities and getattr(capabilities, name)
