"""Tells an expression that stands for the program's own text from one for a run-time value."""

from collections.abc import Iterator

from tree_sitter import Node

from promptsize.formats.code.language import Language, field, operands

# Whatever these give was in their arguments, or differs from one run to the next.
_RUN_TIME = {
    *("str", "repr", "int", "float", "bool", "len", "round", "sum", "min", "max", "abs", "chr"),
    *("list", "tuple", "set", "dict", "sorted", "reversed", "enumerate", "zip", "range", "map"),
    *("type", "getattr", "isinstance", "json", "yaml", "re", "textwrap", "math", "random", "uuid"),
    *("datetime", "date", "time", "timezone", "os", "sys", "platform", "Path", "path", "process"),
    *("String", "Number", "Boolean", "Array", "Object", "Date", "Intl", "Math", "JSON"),
}
_SELVES = ("self", "cls", "this")
_FILE_READS = ("read_text", "readFileSync", "readFile")


class HiddenText:
    def __init__(self, root: Node, text: str, language: Language) -> None:
        self._text = text
        self._language = language
        self._imported: set[str] = set()
        self._globals: dict[str, bool] = {}
        """Whether each name that the module defines may give text of its own."""
        for statement in _statements(root, language):
            self._note(statement)

    def is_in(self, expression: Node) -> bool:
        """Tells whether an expression calls the program's code or names one of its constants."""
        language, waiting = self._language, [expression]
        while waiting:
            node = waiting.pop()
            if node.type in language.names:
                if self._is_constant(self._spelling(node)):
                    return True
            elif node.type in language.calls and self._calls_own_code(node):
                return True
            elif member := field(node, *language.member_names):
                owner = field(node, "object") or member
                if self._spelling(member).isupper() and self._spelling(owner) in _SELVES:
                    return True
                waiting.append(owner)
            elif node.type in language.keyword_arguments:
                waiting += operands(node)[1:]
            elif node.type in language.conditionals:
                # The condition picks a text, and is not sent itself.
                branches = enumerate(operands(node))
                waiting += (each for at, each in branches if at != language.condition_index)
            else:
                waiting += operands(node)
        return False

    def _calls_own_code(self, call: Node) -> bool:
        function = field(call, "function", "constructor") or call
        if method := field(function, *self._language.member_names):
            owner = self._spelling(field(function, "object") or method)
            return owner in _SELVES or self._spelling(method) in _FILE_READS
        return function.type in self._language.names and self._spelling(function) not in _RUN_TIME

    def _is_constant(self, name: str) -> bool:
        if name in self._globals:
            return self._globals[name]
        is_named_so = name.isupper() and len(name) > 1
        return name not in _RUN_TIME and (is_named_so or name in self._imported)

    def _note(self, statement: Node) -> None:
        language = self._language
        if statement.type in language.imports:
            self._imported.update(map(self._spelling, self._bound_by(statement)))
        elif name := field(statement, "left", "name"):
            value = field(statement, "right", "value")
            is_code = statement.type in language.scopes
            holds_text = is_code or bool(value and (self._is_text(value) or self.is_in(value)))
            self._globals[self._spelling(name)] = holds_text

    def _is_text(self, value: Node) -> bool:
        """Tells whether a value is written as strings, alone or in a collection."""
        language, waiting = self._language, [value]
        while waiting:
            node = waiting.pop()
            if node.type in language.strings:
                return True
            if node.type in language.calls:
                waiting += [each for each in operands(node) if each != field(node, "arguments")]
            elif "subscript" not in node.type:
                waiting += operands(node)
        return False

    def _bound_by(self, an_import: Node) -> Iterator[Node]:
        waiting = [an_import]
        while waiting:
            node = waiting.pop()
            if node.type in self._language.names:
                yield node
            elif alias := field(node, "alias"):
                yield alias
            else:
                waiting += (each for each in operands(node) if each != field(node, "module_name"))

    def _spelling(self, node: Node) -> str:
        return self._text[node.start_byte : min(node.end_byte, node.start_byte + 200)]


def _statements(root: Node, language: Language) -> Iterator[Node]:
    """Yields the module's own imports, assignments, functions and classes, in order."""
    wanted = *language.imports, *language.assignments, *language.scopes
    waiting = [root]
    while waiting:
        node = waiting.pop()
        if node.type in wanted:
            yield node
        elif node.type not in language.lambdas:
            waiting += reversed(operands(node))
