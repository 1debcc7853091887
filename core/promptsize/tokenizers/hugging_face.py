"""A tokenizer.json of the user's."""

import hashlib
import json
from collections.abc import Iterable, Sequence

import splintr

from promptsize.tokenizers.vocabulary import Encoder, Vocabulary


class TokenizerFile(Vocabulary):
    additive = False

    def __init__(self, data: bytes) -> None:
        """Raises ValueError if the data is not a tokenizer."""
        super().__init__()
        self.version += hashlib.sha256(data).hexdigest()
        self._encoder = splintr.from_json_bytes(_without_special_tokens(data))

    def _encoder_for(self, texts: Sequence[str]) -> Encoder:
        return self._encoder

    def _encode(self, encoder: Encoder, texts: Sequence[str]) -> Iterable[Sequence[int]]:
        return map(encoder.encode_raw, texts)


def _without_special_tokens(data: bytes) -> bytes:
    """splintr matches all added tokens or none, but those that aren't special are ordinary words
    of the vocabulary: runs of spaces, for instance."""
    try:
        document = json.loads(data)
        added = [token for token in document.get("added_tokens") or () if not token.get("special")]
    except (AttributeError, TypeError, RecursionError):
        raise ValueError("it doesn't have a tokenizer's layout") from None
    return json.dumps(document | {"added_tokens": added, "post_processor": None}).encode()
