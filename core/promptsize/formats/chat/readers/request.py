"""A request to OpenAI's Chat Completions or Responses, or to Anthropic's Messages."""

from promptsize.formats.chat.request import Request, model_of
from promptsize.formats.reader import Reader
from promptsize.model.prompt import Prompt
from promptsize.model.reading import Reading


def parse(reading: Reading) -> list[Prompt]:
    model = model_of(reading.json)
    request = Request(reading.json, reading.tokenizer(model), reading.settings.model)
    body = request.body
    return [
        Prompt(
            "request",
            request.tokenizer,
            body.part()._replace(name=reading.path.name),
            model=model,
            unknowns=body.unknowns(),
            estimates=body.estimates(),
            omissions=body.omissions(),
            conversation=request,
        )
    ]


READER = Reader(parse)
