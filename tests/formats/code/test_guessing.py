import pytest

from tests.formats.prompts import measure, sent

TERSE = "You are a terse reviewer. Answer in one line."
WEIGH = 'def weigh(id: Annotated[str, "Its number."]):\n  """Weigh a parcel."""\n'
RULES = "Weigh each parcel before it leaves the bay, and write the weight on its label. " * 5
HELPFUL = "You are a helpful assistant."
ORDERS = "Find the parcel that is missing from the list. Explain where it was last seen. " * 3
STORY = "The parcel left the bay at noon, and its weight was written on the label. " * 5


@pytest.mark.parametrize(
    ("name", "code", "expected"),
    [
        ("a.py", f'SYSTEM_PROMPT = "{TERSE}"', ["SYSTEM_PROMPT"]),
        ("a.py", 'm = [{"role": "system", "content": "Answer in French."}]', ["m.0.content"]),
        ("a.py", 'def f(): ask("You are a helpful assistant.")', ["f.ask"]),
        ("a.py", 'PROMPT = "你是一名严格的编辑，请根据下面的草稿给出修改意见。"', ["PROMPT"]),
        ("a.py", 'system_prompt = "Antworte immer kurz und höflich."', ["system_prompt"]),
        ("a.go", f'package a\nconst sortPrompt = "{RULES}"', ["sortPrompt"]),
        ("a.rs", f'fn f() {{ agent.preamble("{TERSE}"); }}', ["f.preamble"]),
        (
            "A.java",
            f'interface A {{ @SystemMessage("{TERSE}") String b(); }}',
            ["A.b.SystemMessage"],
        ),
        (
            "A.cs",
            f'class A {{ Agent a = new() {{ Instructions = "{TERSE}" }}; }}',
            ["A.a.Instructions"],
        ),
        ("a.ts", 'ask({ system: "Answer in French.", model })', ["system"]),
        ("a.py", f'agent = Agent(instructions="{RULES}")', ["agent.instructions"]),
        ("a.py", f'SUMMARY = "You are tasked with a summary. {RULES}"', ["SUMMARY"]),
        (
            "a.py",
            f'USER_MESSAGE = "Write the script now. {RULES}"\nllm(USER_MESSAGE)',
            ["USER_MESSAGE"],
        ),
        (
            "A.java",
            f'class A {{ String a = switch (b) {{ case 1 -> "{TERSE}"; default -> ""; }}; }}',
            ["A.a"],
        ),
        ("src/main/java/spec/A.java", f'class A {{ String a = "{TERSE}"; }}', ["A.a"]),
        ("a.py", f"A = '{TERSE} {'[1, 2] -> [2, 1]; ' * 9}'", ["A"]),
        # Orders, in a file that talks to a model
        ("a.py", f'import openai\ndef task(): return "{ORDERS}"', ["task"]),
        ("A.cs", f'class A {{ IChatClient a; string b = "{ORDERS}"; }}', ["A.b"]),
        ("a.py", f'A = "{TERSE}"\nB = "{ORDERS}"', ["A", "B"]),
        (
            "a.py",
            f'import openai\nA = "{"请阅读下面的包裹清单。不要遗漏任何一件包裹。" * 5}"',
            ["A"],
        ),
        ("a.py", f'import shellmenu\ndef task(): return "{ORDERS}"', []),
        ("a.py", f'import openai\nA = "{STORY}"', []),
        ("a.py", f'import openai\nraise ValueError("{ORDERS}")', []),
        ("a.py", f'import openai\nA = "{ORDERS} Do you want to go on?"', []),
        # Schemas
        ("a.py", f'class A(BaseModel):\n  a = Field(description="{STORY}")\nllm = 1', []),
        ("a.py", f'class A(BaseModel):\n  a = Field(description="{ORDERS}")', []),
        ("a.ts", 'const a = z.string().describe("The id of a parcel."); get({ schema: a })', []),
        # Names that end as those of messages to people do
        ("a.py", f'SYSTEM_PROMPT_DEBUG = "{HELPFUL}"', ["SYSTEM_PROMPT_DEBUG"]),
        ("a.py", f'SYSTEM_PROMPT_LONG = "{RULES}"', ["SYSTEM_PROMPT_LONG"]),
        ("a.py", f'PROMPTS = {{"title": "{HELPFUL}"}}', ["PROMPTS.title"]),
        ("a.py", f'def title(): llm.invoke("{HELPFUL} {RULES}")', ["title.invoke"]),
        ("a.py", 'def error(): ask([("system", "Explain it in French.")])', ["error.ask"]),
        ("a.ts", f'const systemPromptPlaceholder = "{HELPFUL}"', []),
        ("a.py", 'SYSTEM_PROMPT_ERROR = "The file could not be read."', []),
        # Pieces
        (
            "A.java",
            f'interface A {{ @SystemMessage({{"{TERSE}", "{RULES}"}}) String b(); }}',
            ["A.b.SystemMessage"],
        ),
        ("a.py", f'BASE_PROMPT = "{TERSE}"\nPROMPT = BASE_PROMPT + load_rules()', ["PROMPT"]),
        ("a.py", f'PROMPT = "{TERSE} {{a}}"\nprompt = PROMPT.format(a=load())', ["PROMPT"]),
        ("a.py", f'RULES_PROMPT = "{RULES}"\nPROMPT = "{TERSE}" + RULES_PROMPT', ["PROMPT"]),
        ("a.py", f'PROMPT = "{TERSE} {{a}}"\ndef f(a): prompt = PROMPT.format(a=a)', ["PROMPT"]),
        ("a.ts", f'function f() {{ const prompt = "{TERSE}"; return prompt }}', ["f"]),
        (
            "a.py",
            f'PROMPT = "{TERSE}"\nLONG_PROMPT = PROMPT + "{RULES}"\nask(system=PROMPT)',
            ["PROMPT", "LONG_PROMPT"],
        ),
        (
            "a.py",
            f'system_message = "{TERSE}"\n'
            f'prompt = Chat.from_messages([("system", "You are {RULES} {{system_message}}")])\n'
            "prompt = prompt.partial(system_message=system_message)",
            ["prompt"],
        ),
        (
            "a.py",
            f'A_PROMPT = "{TERSE}"\nB_PROMPT = "{TERSE} {RULES}"\n'
            'def prompt(a): return (A_PROMPT if a else B_PROMPT) + " Be kind to all."',
            ["A_PROMPT", "prompt"],
        ),
        (
            "a.py",
            f'A_PROMPT = "{RULES}"\nB_PROMPT = "{RULES} {RULES}"\n'
            "def prompt(a): return A_PROMPT if a else B_PROMPT",
            ["A_PROMPT", "prompt"],
        ),
        ("a.py", f'class Prompts:\n  A = "{TERSE}"\n  B = "{TERSE}"', ["Prompts.A", "Prompts.B"]),
        ("a.py", f'class A:\n  a = "{RULES}"\nclass Prompts(A):\n  b = "{TERSE}"', ["Prompts"]),
        (
            "a.py",
            f'class A:\n  def __init__(self): self.prompt = "{TERSE}"\n'
            f'  def add(self): self.prompt += "{RULES}"',
            ["A.__init__.prompt"],
        ),
        # No prompts
        ("a.py", 'GIT_TERMINAL_PROMPT = "0"\nprompt = "Which branch do you want to push?"', []),
        ("a.py", f'add_argument("--prompt", help="{RULES}")', []),
        ("a.py", f'prompt_query = "SELECT * FROM prompts WHERE note = {RULES}"', []),
        ("a.py", f'prompt_query = "WITH notes AS (SELECT note FROM prompts) {RULES}"', []),
        ("a.py", 'class ToolCall(Model):\n  name = Field(description="The name of the tool.")', []),
        ("a.clienttest.ts", f'const prompt = "{TERSE}"', []),
        ("a.ts", 'const themes = { dark: "Dark theme", system: "Use system setting" }', []),
        ("a.py", 'def restart(): return Result(system="tool has been restarted.")', []),
        ("a.py", f'WELCOME = "You are now signed in. {RULES}"', []),
        ("a.py", 'ROLE = "You are an agent on this ticket."', []),
        ("a.py", f'install_instructions = "{RULES} If that fails, contact our support team."', []),
        ("prompts.py", f'prompt = "{RULES} Do you want to go on?"', []),
        ("a.ts", f"const promptBox = `<div>{RULES}</div>`", []),
        ("a.py", 'print("You are a member of three teams, and an admin of one.")', []),
        ("a.py", f'def prompt():\n  """{TERSE}"""', []),
        ("a.py", "def prompt(:\n  '", []),
    ],
)
def test_what_is_taken_for_a_prompt(workspace, name, code, expected):
    prompts = workspace.write({name: code}).commit().json("count")["prompts"]
    assert [each["name"] for each in prompts] == expected


@pytest.mark.parametrize(
    ("imported", "opening", "expected"),
    [
        ("RULES", HELPFUL, ["a.py"]),
        ("RULES", "Rules: ", ["a.py"]),
        ("RULES_PROMPT", "Rules: ", ["texts.py"]),
    ],
)
def test_imported_text_is_listed_somewhere(workspace, imported, opening, expected):
    files = {
        "a.py": f'from texts import {imported}\nSYSTEM_PROMPT = f"{opening}{{{imported}}}"',
        "texts.py": f'{imported} = "{RULES}"',
    }
    prompts = workspace.write(files).commit().json("count")["prompts"]
    assert [each["path"] for each in prompts] == expected


@pytest.mark.parametrize("use", ["SYSTEM_PROMPT = {}", "agent = Agent(instructions={})"])
@pytest.mark.parametrize(("text", "expected"), [(RULES, "a.py"), (TERSE, "texts.py")])
def test_imported_text_may_get_its_telling_name_where_it_is_used(workspace, use, text, expected):
    code = f"from texts import RULES\n{use.format('RULES')}"
    workspace.write({"a.py": code, "texts.py": f'RULES = "{text}"'}).commit()
    assert [each["path"] for each in workspace.json("count")["prompts"]] == [expected]


@pytest.mark.parametrize("base", [f'BASE_PROMPT = "{TERSE}"', "from texts import BASE_PROMPT"])
def test_a_call_that_is_added_to_a_prompt_is_missing_from_its_count(workspace, base):
    code = f"{base}\nSYSTEM_PROMPT = BASE_PROMPT + load_rules()"
    files = {"a.py": code, "texts.py": f'BASE_PROMPT = "{TERSE}"'}
    workspace.write({**files, "promptsize.toml": "[budget]\nmax_input_tokens = 100"}).commit()
    findings = workspace.json("check")["findings"]
    assert [(each["rule"], each["path"]) for each in findings] == [("incomplete-count", "a.py")]


def test_a_dspy_signature_is_one_prompt(workspace):
    code = (
        'class Weigh(dspy.Signature):\n  """Weigh a parcel."""\n'
        '  id = dspy.InputField(desc="Its number.")\n'
        '  grams: int = dspy.OutputField(prefix="Its weight:", format=str)'
    )
    [prompt] = measure(workspace, "a.py", code)
    assert prompt.name == "Weigh"
    assert sent(prompt) == ["Weigh a parcel.", "Its number.", "Its weight:"]


@pytest.mark.parametrize(
    ("name", "code"),
    [
        (
            "a.py",
            '@mcp.tool()\ndef weigh(id: str = Field(description="Its number.")):\n'
            '  """Weigh a parcel."""',
        ),
        (
            "a.py",
            'class In(BaseModel):\n  id: str = Field(description="Its number.")\n'
            '@registry.action("Weigh a parcel.")\ndef weigh(given: In): ...',
        ),
        (
            "a.py",
            'T = [{"type": "function", "function": {"name": "weigh", "description": '
            '"Weigh a parcel.", "parameters": {"id": {"description": "Its number."}}}}]',
        ),
        (
            "a.ts",
            'server.tool("weigh", "Weigh a parcel.", { id: z.string().describe("Its number.") })',
        ),
        (
            "a.ts",
            'const input = z.object({ id: z.string().describe("Its number.").optional() })\n'
            'const weigh = tool({ description: "Weigh a parcel.", inputSchema: input })',
        ),
        (
            "a.go",
            'package a\nvar t = mcp.NewTool("weigh", mcp.WithDescription("Weigh a parcel."), '
            'mcp.WithString("id", mcp.Description("Its number.")))',
        ),
        (
            "a.go",
            'package a\ntype In struct { ID string `json:"id" description:"Its number."` }\n'
            'var t = NewAgentTool("weigh", "Weigh a parcel.", func(given In) {})',
        ),
        (
            "a.py",
            'class In(BaseModel):\n  id: str = Field(description="Its number.")\n'
            'class Scale(BaseTool):\n  name = "weigh"\n  description = "Weigh a parcel."\n'
            "  args_schema = In",
        ),
        (
            "A.java",
            'class weigh implements Tool { String getDescription() { return "Weigh a parcel."; } '
            'String getParameters() { return "Its number."; } }',
        ),
        (
            "A.java",
            'class A { Object t = ToolSpecification.builder().name("weigh")'
            '.description("Weigh a parcel.").parameters(JsonObjectSchema.builder()'
            '.addStringProperty("id", "Its number.").build()).build(); }',
        ),
        (
            "a.py",
            'class Id(BaseModel):\n  id: str = Field(description="Its number.")\n'
            "class In(BaseModel):\n  ids: list[Id]\n"
            '@mcp.tool()\ndef weigh(given: In):\n  """Weigh a parcel."""',
        ),
        ("a.py", f"@mcp.tool()\n{WEIGH}"),
        ("a.py", f"{WEIGH}a = Agent(tools=[weigh])\nb = Agent(tools=[weigh])"),
        ("a.py", f"@tool\n{WEIGH}a = Agent(tools=[weigh])"),
        ("a.py", f"{WEIGH}mcp.add_tool(weigh)"),
        (
            "a.py",
            WEIGH.replace("Weigh a", "Not about a")
            + 't = StructuredTool.from_function(func=weigh, description="Weigh a parcel.")',
        ),
        (
            "a.py",
            "class Scale(BaseTool): ...\n"
            'class weigh(Scale):\n  description = "Weigh a parcel."\n'
            '  parameters = {"id": {"description": "Its number."}}\n'
            'class Clerk(ToolCallAgent):\n  description = "Sorts all the parcels."',
        ),
        (
            "a.rs",
            'struct In { #[schemars(description = "Its number.")] id: u32 }\n'
            'impl S { #[tool(name = "weigh", description = "Weigh a parcel.")] '
            "fn weigh(&self, Parameters(given): Parameters<In>) {} }",
        ),
        ("A.java", 'class A { @Tool("Weigh a parcel.") void weigh(@P("Its number.") int id) {} }'),
        (
            "A.cs",
            'class A { [KernelFunction, Description("Weigh a parcel.")] '
            'void weigh([Description("Its number.")] int id) {} }',
        ),
    ],
)
@pytest.mark.parametrize("settings", ["", 'select = ["(tools)"]'])
def test_a_files_tools_are_one_prompt(workspace, name, code, settings):
    [prompt] = measure(workspace, name, code, settings)
    tools = {tool.name: [each.text.sent for each in tool.parts] for tool in prompt.parts}
    assert (prompt.name, tools) == ("(tools)", {"weigh": ["Weigh a parcel.", "Its number."]})


@pytest.mark.parametrize(
    ("module", "schema", "expected"),
    [
        ("@acme/shared", "s.input", (False, 1)),
        ("@acme/shared", "toJson(s.input)", (False, 1)),
        ("./b", "s.input", (True, 0)),
    ],
)
def test_a_tools_imported_schema_is_counted_or_reported(workspace, module, schema, expected):
    code = (
        f'import * as s from "{module}"\n'
        f'const weigh = tool({{ description: "Weigh a parcel.", inputSchema: {schema} }})'
    )
    others = {"b.ts": 'export const input = z.string().describe("Its number.")'}
    [prompt] = measure(workspace, "a.ts", code, "", others)
    has_it = any(each.sent == "Its number." for each in prompt.texts())
    assert (has_it, len(prompt.parsed.omissions)) == expected


PYDANTIC = 'class Parcel(BaseModel):\n  id: str = Field(description="{}")\n'
ZOD = 'const Parcel = z.object({{ id: z.string().describe("{}") }})\n'


@pytest.mark.parametrize(
    ("name", "code", "text"),
    [
        ("a.py", PYDANTIC + "def f(): chat.with_structured_output(Parcel)", "Its own number."),
        ("a.py", PYDANTIC + "client.parse(response_format=Parcel)", "Its own number."),
        ("a.ts", ZOD + "generateObject({{ model, schema: Parcel }})", "Its own number."),
        # Nothing here sends it, so its wording must tell.
        ("a.py", PYDANTIC, f"{ORDERS}Do not invent one. Return only digits."),
        ("a.ts", ZOD + "// For the LLM.", ORDERS),
    ],
)
@pytest.mark.parametrize("settings", ["", 'select = ["(schemas)"]'])
def test_a_files_schemas_for_answers_are_one_prompt(workspace, name, code, text, settings):
    [prompt] = measure(workspace, name, code.format(text), settings)
    assert (prompt.name, sent(prompt)) == ("(schemas)", [text])


def chain_of_models(length):
    link = "from m{1} import M{1}\nclass M{0}(BaseModel):\n  inner: M{1}\n"
    last = f'class M{length}(BaseModel):\n  id: str = Field(description="Its number.")\n'
    return {f"m{n}.py": link.format(n, n + 1) for n in range(length)} | {f"m{length}.py": last}


@pytest.mark.parametrize(
    ("others", "expected"),
    [
        (chain_of_models(50), (True, 0)),
        (chain_of_models(150), (False, 1)),
        ({"m0.py": chain_of_models(0)["m0.py"] + "# A long file.\n" * 150_000}, (False, 1)),
    ],
    ids=["followed", "too many files", "too large a file"],
)
@pytest.mark.parametrize(
    "use",
    ["client.parse(response_format=Parcel)", '@tool\ndef weigh(a: Parcel):\n  """Weigh it."""'],
)
def test_a_nested_schema_is_counted_or_reported(workspace, others, expected, use):
    code = f"from m0 import M0\n{PYDANTIC.format('Its name.')}  inner: M0\n{use}"
    [prompt] = measure(workspace, "a.py", code, "", others)
    has_it = any(each.sent == "Its number." for each in prompt.texts())
    assert (has_it, len(prompt.parsed.omissions)) == expected


@pytest.mark.parametrize(
    "rest",
    [
        "  weight: int = Field(description=acme.WEIGHT)",
        "client.parse(response_format=acme.Label)",
        "chat.with_structured_output(acme.Label)",
    ],
)
def test_what_a_package_adds_to_a_files_schemas_is_reported(workspace, rest):
    code = f"import acme\n{PYDANTIC.format('Its name.')}{rest}\nask(response_format=Parcel)"
    [prompt] = measure(workspace, "a.py", code)
    assert (prompt.name, len(prompt.parsed.omissions)) == ("(schemas)", 1)


def test_a_tools_schema_counts_only_with_the_tool(workspace):
    code = ZOD.format(ORDERS) + 'llm.tool({ description: "Weigh a parcel.", inputSchema: Parcel })'
    assert [each.name for each in measure(workspace, "a.ts", code)] == ["(tools)"]


def test_a_loop_over_a_table_of_sections_counts_each(workspace):
    code = (
        f'SECTIONS = {{"role": "{TERSE}", "rules": "{RULES}"}}\nORDER = ("role", "rules")\n'
        "def prompt(wanted):\n  parts = []\n  for each in ORDER:\n"
        "    if each in wanted:\n      parts.append(SECTIONS[each])\n"
        '  return "".join(parts)'
    )
    [prompt] = measure(workspace, "a.py", code, 'select = ["prompt"]')
    assert "".join(sent(prompt)) == TERSE + RULES
