"""A tokenizer.json of the user's."""

import hashlib
import json
from collections.abc import Sequence
from functools import partial

import splintr

from promptsize.tokenizers.vocabulary import Encoder, Vocabulary


class TokenizerFile(Vocabulary):
    additive = False

    def __init__(self, data: bytes) -> None:
        """Raises ValueError if the data is not a tokenizer."""
        super().__init__()
        self.version += hashlib.sha256(data).hexdigest()
        ordinary, self.markers = _without_special_tokens(data)
        self._tokenizer = splintr.from_json_bytes(ordinary)
        self._added = {token: text for text, token in self._tokenizer.special_tokens().items()}

    def _encoder_for(self, texts: Sequence[str]) -> Encoder:
        return Encoder(partial(map, self._tokenizer.encode_raw), self._spell)

    def _spell(self, token: int) -> bytes:
        added = self._added.get(token)
        return self._tokenizer.decode_token_bytes(token) if added is None else added.encode()


def _without_special_tokens(data: bytes) -> tuple[bytes, list[str]]:
    """Takes the special tokens out of a tokenizer.json, and returns them too.

    splintr matches all added tokens or none, but those that aren't special are ordinary words of
    the vocabulary: runs of spaces, for instance.
    """
    try:
        document = json.loads(data)
        tokens = document.get("added_tokens") or ()
        added = [token for token in tokens if not token.get("special")]
        special = [str(t["content"]) for t in tokens if t.get("special") and t.get("content")]
    except (AttributeError, TypeError, RecursionError):
        raise ValueError("it doesn't have a tokenizer's layout") from None
    return json.dumps(document | {"added_tokens": added, "post_processor": None}).encode(), special
