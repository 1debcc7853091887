"""Shows how each prompt's tokens and cost have changed since a git ref, and with --ledger what
the calls really cost. The work tree is left alone."""

from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator

from promptsize.api import absolute, anchored, count_only, git, scope, wording
from promptsize.api.comparison import Allowance, Comparison, compare
from promptsize.api.ledger import Savings
from promptsize_linter.options import add_common, open_project, whole
from promptsize_linter.reports import blocks, changes, ledger
from promptsize_linter.reports.as_json import print_json
from promptsize_linter.reports.as_text import plain_label
from promptsize_linter.terminal import shown_path

# GitHub refuses a comment past 65,536 characters.
_MOST_IN_MARKDOWN = 40


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("ref", nargs="?", metavar="REF", help="a branch, tag or commit (default: HEAD)")
    add("paths", nargs="*", metavar="PATH", help="only these files or folders; put -- before them")
    add("--path", action="append", default=[], dest="after_dashes", help=SUPPRESS)
    add(
        "--max-growth",
        type=_allowance,
        metavar="LIMIT",
        help="fail if a prompt, a bundle or the total grows by more: 5%% or a number of tokens",
    )
    add(
        "--min-growth",
        type=whole,
        default=0,
        metavar="TOKENS",
        help="growth of fewer tokens than this passes, whatever --max-growth says",
    )
    add("--ledger", metavar="FILE", help="a usage log in JSON Lines, for spend and savings")
    add_common(parser, ("text", "json", "markdown"))


def run(options: Namespace) -> int:
    project, paths = open_project(options, [*options.paths, *options.after_dashes])
    folder, ref = anchored("."), "HEAD" if options.ref is None else options.ref
    report: list[blocks.Block] = []
    most = _MOST_IN_MARKDOWN if options.format == "markdown" else None
    try:
        comparison = compare(project, folder, ref, paths)
        report += changes.blocks(comparison, most)
    except git.Failure:
        # A ledger on its own needs no repository.
        if options.ref is not None or options.max_growth or not options.ledger:
            raise
        budget_file = project.budgets.for_folder(folder)
        prices_only = scope.Scope(budget_files=[budget_file.path] if budget_file else [])
        comparison = Comparison("HEAD", [], count_only(project, prices_only).findings)
    allowance = options.max_growth and options.max_growth._replace(least=options.min_growth)
    excesses = list(_excesses(comparison, allowance)) if allowance else []
    fields = changes.as_json(comparison) if options.format == "json" else {}
    if options.ledger:
        savings = Savings(absolute(options.ledger), project, folder)
        report += ledger.blocks(savings)
        fields["estimated"] = fields.get("estimated", {}) | ledger.estimated_json(savings)
        fields["measured"] = ledger.measured_json(savings)

    if options.format == "json":
        print_json(fields | {"too_much_growth": excesses})
    else:
        for each in comparison.findings:
            place = f"{shown_path(each.path)}:{each.line}:{each.column}"
            report.append(f"{each.severity.title()}: {place}: {each.rule} {each.message}")
        render = blocks.as_markdown if options.format == "markdown" else blocks.as_text
        print(render([*report, *excesses[:most]]))
    has_errors = any(each.severity == "error" for each in comparison.findings)
    return 1 if excesses or has_errors else 0


def _excesses(comparison: Comparison, allowance: Allowance) -> Iterator[str]:
    past = (each for each in comparison.changes if allowance.is_exceeded(each.before, each.after))
    grown = [(plain_label(each.latest), each.growth) for each in past]
    if not grown and allowance.is_exceeded(comparison.before or None, comparison.after):
        mixing = wording.mixing(comparison.tokenizers)
        grown = [
            (f"the total{mixing}," if mixing else "the total", comparison.after - comparison.before)
        ]
    sums = (each for each in comparison.bundles if allowance.is_exceeded(each.before, each.after))
    grown += ((plain_label(each.latest), each.growth) for each in sums)
    for name, growth in grown:
        yield f"Too much growth: {name} grew by {growth:,}, and --max-growth is {allowance}."


def _allowance(text: str) -> Allowance:
    if allowance := Allowance.parse(text):
        return allowance
    raise ArgumentTypeError(f"must be a percentage such as 5%, or a number of tokens, not {text!r}")
