"""Assembles a card's prompt as SillyTavern would, and shows what is kept and what is dropped.

Without --chat it shows both ends: only always-on lore active, and the lore budget full.
"""

import sys
from argparse import ArgumentParser, Namespace

from promptsize.api.simulation import API_NAMES, BadInput, simulate
from promptsize_linter.options import add_common, open_project
from promptsize_linter.reports.as_json import print_json
from promptsize_linter.reports.as_text import finding_line
from promptsize_linter.reports.simulation import simulation_lines


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("card", metavar="CARD", help="a card as JSON, YAML, PNG or CHARX")
    parser.add_argument("--chat", metavar="FILE", help="a saved chat (.jsonl)")
    parser.add_argument(
        "--lorebook",
        metavar="FILE",
        action="append",
        default=[],
        help="a global lorebook; may be repeated",
    )
    parser.add_argument(
        "--preset",
        metavar="FILE",
        action="append",
        default=[],
        help="a preset, or an instruct, context or system prompt template; may be repeated",
    )
    parser.add_argument(
        "--settings",
        metavar="FILE",
        help="SillyTavern's settings.json, whole or in part; a card in its data folder needs none",
    )
    parser.add_argument("--api", choices=API_NAMES, help="Chat Completion or Text Completion")
    parser.add_argument(
        "--group", metavar="FILE", help="a group, whose members lie beside CARD, the speaker"
    )
    parser.add_argument(
        "--continue",
        dest="continuing",
        action="store_true",
        help="continue the last message instead of replying to it",
    )
    add_common(parser)


def run(options: Namespace) -> int:
    project, [card] = open_project(options, [options.card])
    try:
        simulation = simulate(
            card,
            chat=options.chat,
            lorebooks=options.lorebook,
            preset=options.preset,
            settings=options.settings,
            api=options.api,
            group=options.group,
            continuing=options.continuing,
            project=project,
        )
    except BadInput as refusal:
        print("\n".join(map(finding_line, refusal.findings)), file=sys.stderr)
        return 1
    if options.format == "json":
        print_json(simulation.as_json())
    else:
        print("\n".join(simulation_lines(simulation)))
    return 1 if simulation.outcome.assembly.error else 0
