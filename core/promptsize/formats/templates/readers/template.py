"""A file that is one template: by its name, or because `template` or `variables` says so."""

from promptsize.base.errors import Unrecognised
from promptsize.base.text.passage import Passage
from promptsize.formats.templates.filling import Renderer, filled_part, language_of
from promptsize.model.prompt import Prompt
from promptsize.model.reading import Reading


def parse(reading: Reading) -> list[Prompt]:
    whole = reading.source.whole
    if reading.format == "template":
        language = language_of(whole.text, reading)
    else:
        language = reading.settings.template or reading.format
    if not language:
        raise Unrecognised("This is not a template.")
    renderer, passage = Renderer(reading), Passage(whole)
    body = filled_part(reading.path.name, "file", whole, passage, renderer.fill(passage, language))
    return [renderer.prompt("template", body)]
