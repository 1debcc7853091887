"""What a format is given to work from."""

from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from promptsize import tokenizers
from promptsize.base.files import Files, require_inside
from promptsize.base.text.source import Source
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
        files: Files,
        root: Path,
    ) -> None:
        self.path = path
        self.data = data
        self.settings = settings
        self.root = root
        self.files = files
        self.consulted: set[Path] = set()
        """Other files, present or not, whose change would change the result."""
        self.format = ""
        """The name of the format that is being tried, for a module that reads several."""
        self.model: str | None = None
        """The model that the file names, or its host's."""
        self._chosen_tokenizer = chosen_tokenizer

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

    def tokenizer(self, *models: str | None) -> Tokenizer:
        """The user's choice; else the first of the file's or its host's models that we know."""
        self.model = next(filter(None, models), self.model)
        if self._chosen_tokenizer:
            return self._chosen_tokenizer
        for model in filter(None, models):
            with suppress(UnknownTokenizer):
                return tokenizers.for_model(model)
        return tokenizers.by_name(tokenizers.DEFAULT)

    def exists(self, path: Path) -> bool:
        self.consulted.add(path)
        return self.files.is_file(path)

    def read(self, path: Path) -> Source:
        """Another file inside the root. Raises `Unreadable`."""
        self.consulted |= {path, self.files.resolve(path)}
        require_inside(self.files, path, self.root)
        return Source.decode(path, self.files.read(path))
