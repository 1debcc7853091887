"""What tells a prompt from the other strings of a program."""

import re
from typing import NamedTuple

from promptsize.base.text.source import Source
from promptsize.formats.code.searching import AnyOf

_HINTS = (
    *(b"prompt", b"instruction", b"you are ", b"you're ", b"your task", b"preamble", b"backstory"),
    *(b"systemmessage", b"system_message", b'"system"', b"'system'", b"role.system", b"llm"),
    *(b"system=", b"system:", b"@kernel", b"[kernel", b".action(", b"dspy"),
    *(b"openai", b"anthropic", b"langchain", b"ollama", b"genai", b"chatclient", b"chatmodel"),
    *(b".describe(", b"structured_output", b"structuredoutput", b"generateobject", b"streamobject"),
    *(b"response_format", b"responseformat", b"output_type"),
    "你是".encode(),
)
_TOOL_HINTS = (b"descri", b"@tool", b".tool", b"_tool\n", b"_tool(", b"tool(", b"tools=")

PROMPT_WORDS = AnyOf(
    *("prompt(?!er|ed|ing)", "instruction", "preamble", "backstory", "user_?message"),
    *("system_?(?:message|msg|text|content)", r"\bsystem\b", r"tool\w{0,60}description"),
    any_case=True,
)
NAMES_A_PROMPT = PROMPT_WORDS.joined
_NAMES_A_SYSTEM_PROMPT = re.compile(
    r"(?i)sys(?:tem)?_?(?:prompt|message|msg|instruction)|backstory$"
)
_CALLS_A_MODEL = re.compile(r"(?i)(?:model|messages|prompts?|llm|agent|max_?tokens)(?! \w)")
_TALKS_TO_A_MODEL = AnyOf(
    *("(?<![a-zA-Z])llm", "LLM", "Llm", "(?<![a-zA-Z])genai", "[Oo]pen[Aa][Ii]", "[Aa]nthropic"),
    *("[Ll]ang[Cc]hain", "[Oo]llama", "Chat(?:Client|Model|Completion)"),
    *("(?i:system_?(?:prompt|message))", r'["`]\s*You are an? ', r'["`]\s*你是'),
)
_HAS_A_ROLE = re.compile(
    r"""(?ix)(?: role["']?\s*[:=,]\s*["']?[\w.:]*?(system|developer|user)\w*["']?\s*,
                 \s*["']?(?:content|text)["']?\s*[:=,]
               | [(\[]\s*(?:["'](?-i:(?=[a-z]))|\w*role\.)(system|developer|user|human)["']?\s*,
               )\s*[\w.]*\(?\s*$"""
)
_PLACE = re.compile(r"(?i)prompt(?!er)|instruction")
_ADDRESSES_A_MODEL = re.compile(
    r"(?im)(?:^\W*|[.!] +)(?:you(?: are|'re) (?:now )?(?:an?|the|(?-i:[A-Z]\w+,))\s"
    r"|act as (?:an?|the) |your (?:task|job|role|goal) is|you will be (?:given|provided)"
    r"|you are tasked with"
    r"|du bist ein|tu es une? |vous êtes une? |eres una? |você é uma? |sei una? |ты\s+[—-]\s)"
    r"|你是|你的任务|作为一[名位个]|あなたは|당신은"
)
_IS_A_MODEL = re.compile(
    r"(?i)^\W*you(?: are|'re) [^.\n]{0,60}\b(?:assistant|ai|\w*bot"
    # People are agents and experts too, but aren't told so at any length.
    r"|(?:agent|expert|model)(?=(?:\W++\w++){6}))\b"
)
_DIRECTS_A_MODEL = re.compile(
    r"""(?ix)\b(?:
        (?P<answer>(?:respond|reply|answer|return|output)(?:\ \w+)?\ (?:only|with|in|using|exactly))
      | (?P<reply>your\ (?:response|answer|output|reply|task|job))
      | (?P<user>the\ user\b|user's|user\ (?:query|question|request|input|message))
      | (?P<given>(?:given|based\ on|analy[sz]e|summari[sz]e|using)\ (?:the|this)
                  \ (?:following|above|provided|context|conversation|text))
      | (?P<must>you\ (?:must|should|are\ now)|(?-i:MUST|NEVER|ONLY|ALWAYS|IMPORTANT))
      | (?P<never>(?:do\ not|don't|never)\ (?:include|add|make\ up|invent|explain|output|mention))
      | (?P<json>(?:valid|as|in|a)\ json|json\ (?:object|array|format))
      | (?P<tool>this\ tool|tool\ calls?|step[\ -]by[\ -]step)
      | (?P<verb>(?:^|(?<=\n)|(?<=\.\ ))(?:please\ )?
                 (?:write|generate|extract|summari[sz]e|analy[sz]e|classify|translate|evaluate)\ )
    )|(?P<chinese>请(?:根据|基于|你|按|将|用)|输出格式|仅返回|不要解释)"""
)
# Verbs for work with words and thought. A manual's "run", "install" and "click" aren't among them.
_ORDER = re.compile(
    r"""(?imx)(?:^(?:[^\w\n]|\d)*+|[.:;!]\ +|\bthen\ )(?:please\ |only\ |always\ )?
        (analy[sz]e|answer|assess|avoid|cite|classify|compare|consider|decide|describe|determine
        |do\ not|don't|evaluate|explain|extract|find|focus|generate|identify|include|keep|never
        |output|prefer|prioriti[sz]e|provide|respond|return|review|rewrite|state|suggest
        |summari[sz]e|think|translate|verify|write)\ [\w*]
    |(请(?!求|输入|选择|检查|稍|联系)|不要|必须|禁止)"""
)
_SPEAKS_TO_A_PERSON = re.compile(
    r"(?i)\b(?:please (?:enter|choose|select|visit|wait)|press (?:enter|ctrl)"
    r"|(?:do you want|would you like|are you sure)\b|contact (?:us|our|your|support)\b)|[(\[]y/n"
)
_NAMES_A_MESSAGE_TO_PEOPLE = re.compile(
    r"(?i)(?:help|usage|epilog|error|errorf|exception|warn(?:ing)?|tooltip|placeholder|label|title"
    r"|(?<![a-z])(?:log|print\w*|info|debug|echo|input|confirm|long|example|toast|alert))$"
)
_NAMES_A_HINT = re.compile(r"(?i)(?:help|usage|epilog|tooltip|placeholder|^long)$")
_WORD = re.compile(r"(?<!\S)[(\"'*`]*[^\W\d_]+(?:['’-][^\W\d_]+)*[)\"'*`.,:;!?]*(?!\S)")
_UNSPACED = re.compile(r"[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]")
_CODE = re.compile(
    r"\A\s*(?:<(?:!|html|div|svg|style|script)|(?:SELECT|INSERT|UPDATE|CREATE|ALTER|DELETE) [A-Z*]"
    r"|(?:WITH\s[^.]{0,80}?|\w+ )AS\s*\("
    r"|(?:import|from|package|const|function|def) \S+ ?(?:import|from|[=({\n])|#!|(?i:usage:))"
)


class Setting(NamedTuple):
    """Where a string stands."""

    name: str
    path: str
    lead: str = ""
    """The code just before it."""
    trail: str = ""
    """The code just after it."""
    is_near_a_model: bool = False
    """Whether its file talks to a model."""


def may_hold_prompts(data: bytes) -> bool:
    """Searches a file's bytes, which spares most files a parse."""
    lower = data.lower()
    if any(hint in lower for hint in _HINTS) or (b"Field(" in data and b"description=" in data):
        return True
    return b"tool" in lower and any(hint in lower for hint in _TOOL_HINTS)


def words_in(text: str) -> int:
    return len(_WORD.findall(text)) + (0 if text.isascii() else len(_UNSPACED.findall(text)) // 2)


def addresses_a_model(text: str) -> bool:
    return bool(_ADDRESSES_A_MODEL.search(text, 0, 300))


def talks_to_a_model(code: Source) -> bool:
    return _TALKS_TO_A_MODEL.is_in(code.whole)


def instructs_a_model(text: str, *, is_near_a_model: bool) -> bool:
    """Judges a text by its wording alone, of which less is needed where a model is at hand."""
    if words_in(text) < 30 or _SPEAKS_TO_A_PERSON.search(text):
        return False
    orders, directions = _orders(text), _directions(text)
    return orders + directions >= 2 if is_near_a_model else directions > 0 and orders >= 4


def has_a_sign(text: str, path: str, *, is_near_a_model: bool) -> bool:
    """Tells whether a string is worth a closer look, whatever it is called."""
    if is_near_a_model and _ORDER.search(text):
        return True
    return bool(_PLACE.search(path)) or addresses_a_model(text) or _directions(text) > 1


def is_prompt(text: str, setting: Setting) -> bool:
    """Weighs the signs. The shorter a text is, the more of them it needs."""
    text = text[:5000]
    words = words_in(text)
    # Examples of data may outweigh a prompt's own words.
    is_prose = words >= min(150, len(text.split()) * 0.4) or addresses_a_model(text)
    if words < 3 or _CODE.match(text) or not is_prose:
        return False
    role = _HAS_A_ROLE.search(setting.lead)
    if role and (role[1] or role[2]).lower() in ("system", "developer"):
        return True
    if is_named_for_people(text, setting.name):
        return False
    if _IS_A_MODEL.match(text):
        return True
    if setting.is_near_a_model and instructs_a_model(text, is_near_a_model=True):
        return True
    directions = _directions(text)
    wording = min(3, directions) + (3 if addresses_a_model(text) else 0)
    naming = max(_points_for_name(setting), 2 if role else 0)
    if not wording and naming < 4 and _SPEAKS_TO_A_PERSON.search(text):
        return False
    points = wording + naming + (1 if _PLACE.search(setting.path) else 0)
    # Its wording alone is too little for a long text, which may be a manual.
    if words >= 50 and points > directions:
        return points >= 2
    return points >= (3 if words >= 20 else 4)


def is_named_for_people(text: str, name: str) -> bool:
    """Tells a title or an error from a prompt that asks for one, though their names end alike."""
    *outer, own = name.split(".")
    holder = "".join(outer[-1:])
    names = [own] if NAMES_A_PROMPT.search(own) else [own, holder]
    if not any(map(_NAMES_A_MESSAGE_TO_PEOPLE.search, names)):
        return False
    words, is_a_model = words_in(text), _IS_A_MODEL.match(text)
    # A manual gives directions too, and a hint beside a field for a prompt may quote a short one.
    if any(map(_NAMES_A_HINT.search, names)):
        return not (is_a_model and words >= 20)
    if NAMES_A_PROMPT.search(own) or holder.lower().endswith("prompts"):
        return not (is_a_model or words >= 50 or _directions(text))
    return words < 20 or not (is_a_model or _directions(text) >= 3)


def _points_for_name(setting: Setting) -> int:
    *outer, own = setting.name.split(".")
    own_or_list = outer[-1] if outer and own.isdecimal() else own
    if _NAMES_A_SYSTEM_PROMPT.search(own_or_list):
        return 4
    # Themes, units and status pages have a `system` too.
    if own_or_list.lower() == "system":
        return 4 if _CALLS_A_MODEL.search(setting.name + setting.lead + setting.trail) else 2
    if NAMES_A_PROMPT.search(own):
        return 2
    return 1 if NAMES_A_PROMPT.search(".".join(outer)) else 0


def _orders(text: str) -> int:
    """Counts the different verbs with which a text's sentences give orders."""
    return len({(each[1] or each[2]).lower() for each in _ORDER.finditer(text)})


def _directions(text: str) -> int:
    """Counts the kinds of phrase in a text with which one tells a model what to do."""
    return len({each.lastgroup for each in _DIRECTS_A_MODEL.finditer(text)})
