"""What a format is given to work from."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from promptsize import tokenizers
from promptsize.base.dependencies import RecordingFiles
from promptsize.base.files import Files, require_inside
from promptsize.base.lazy import cached_property
from promptsize.base.text.source import Source
from promptsize.model.hosts.kinds import FileKind
from promptsize.model.settings.prompt import Settings
from promptsize.tokenizers import Tokenizer, UnknownTokenizer

if TYPE_CHECKING:
    from promptsize.syntax.json_nodes import Node


class Reading:
    def __init__(
        self,
        path: Path,
        data: bytes,
        settings: Settings,
        chosen_tokenizer: Tokenizer | None,
        files: RecordingFiles,
        root: Path,
        *,
        vet: Callable[[Files, Path], None],
        is_scanned: bool = False,
        kind: FileKind | None = None,
    ) -> None:
        """`vet` raises `Unreadable` for another file that no prompt may take in."""
        self.path = path
        self.data = data
        self.settings = settings
        self.root = root
        self.is_scanned = is_scanned
        """Only a scan speaks for the file: nobody named it, and no entry selects it."""
        self.kind = kind
        """How an agent's host loads the file, if one does."""
        self.files = files
        """For use while the file is parsed, and not later: only then is it recorded."""
        self._chosen_tokenizer = chosen_tokenizer
        self._vet = vet

    @cached_property
    def source(self) -> Source:
        return Source.decode(self.path, self.data)

    @cached_property
    def json(self) -> "Node":
        from promptsize.syntax.json_nodes import parse_json

        return parse_json(self.source)

    @cached_property
    def yaml(self) -> "Node":
        from promptsize.syntax.yaml_nodes import parse_yaml

        return parse_yaml(self.source)

    @property
    def data_tree(self) -> "Node":
        """The file as JSON or as YAML, for a format that comes in both."""
        return self.json if self.path.suffix.lower() == ".json" else self.yaml

    def tokenizer(self, model: str | None = None) -> Tokenizer:
        """Returns the tokenizer to count with.

        `model` is the one that the file or its host names.
        """
        return tokenizer_for(self._chosen_tokenizer, model)

    def read(self, path: Path) -> Source:
        """Reads another file inside the root. Raises `Unreadable`."""
        require_inside(self.files, path, self.root)
        self._vet(self.files, path)
        return Source.decode(path, self.files.read(path))


def tokenizer_for(chosen: Tokenizer | None, model: str | None) -> Tokenizer:
    """Returns the user's choice, else the model's if we know it, else the default."""
    if chosen:
        return chosen
    if model:
        with suppress(UnknownTokenizer):
            return tokenizers.for_model(model)
    return tokenizers.by_name(tokenizers.DEFAULT)
