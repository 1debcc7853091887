"""Other programs' rules of thumb, for users who want the number that their runtime acts on."""

import re
from abc import abstractmethod
from collections.abc import Sequence

from promptsize.tokenizers.engine import Engine, Ruler

_CJK = "[\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af\uf900-\ufaff\uff00-\uffef]+"


class Formula(Engine):
    per_token: int

    def weigh(self, texts: Sequence[str]) -> list[int]:
        return list(map(self._weight, texts))

    def ruler(self, text: str) -> Ruler:
        return lambda offset: self._weight(text[:offset])

    def tokens(self, weight: int) -> int:
        return -(-weight // self.per_token)

    @abstractmethod
    def _weight(self, text: str) -> int: ...


class ByCharacters(Formula):
    """Counts 1.306 tokens for a CJK character, and 3.6 other characters to a token."""

    per_token = 9000

    def _weight(self, text: str) -> int:
        cjk = 0 if text.isascii() else sum(map(len, re.findall(_CJK, text)))
        return 11754 * cjk + 2500 * (len(text) - cjk)


class ByBytes(Formula):
    """Counts 3.35 bytes of UTF-8 to a token."""

    per_token = 335

    def _weight(self, text: str) -> int:
        return 100 * len(text.encode(errors="surrogatepass"))
