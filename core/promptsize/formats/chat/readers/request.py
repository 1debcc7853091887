"""A request to OpenAI's Chat Completions or Responses, or to Anthropic's Messages."""

from promptsize.formats.chat.request import Request, model_of
from promptsize.model.prompt import Prompt
from promptsize.model.reading import Reading


def read(reading: Reading) -> Request:
    return Request(reading.json, reading.tokenizer(model_of(reading.json)), reading.settings.model)


def parse(reading: Reading) -> list[Prompt]:
    request = read(reading)
    body = request.body
    return [
        Prompt(
            "request",
            request.tokenizer,
            body.part()._replace(name=reading.path.name),
            unknowns=body.unknowns(),
            estimates=body.estimates(),
            content=request,
        )
    ]
