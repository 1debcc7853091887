"""Runs the regex scripts that the user allowed, each on the last one's result."""

import re
import time
from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any

from promptsize.base.guards import EXPANDED_BYTES, require_size
from promptsize.formats.sillytavern.assembly.js_regex import RegexRunner, TooSlow
from promptsize.formats.sillytavern.assembly.js_syntax import from_units
from promptsize.formats.sillytavern.macros.expanding import Macros
from promptsize.formats.sillytavern.stored.scripts import Script
from promptsize.formats.sillytavern.stored.setup import Setup

USER_MESSAGES, OTHER_MESSAGES, LORE = 1, 2, 5
_LITERAL = re.compile(r"/(.+)/([A-Za-z]*)")
_FLAGS, _FLAGS_OF_OTHER_DIALECTS = set("gimsu"), set("xXUAJ")
_GROUP = re.compile(r"\$([0-9]{1,9})|\$<([^>]{1,200}+)>|(?i:\{\{match\}\})")
_SPECIAL = re.compile(r"[.^$*+?{}\[\]\\/|()]")
# A script runs once for each message, so it could stay just below its limit thousands of times.
_SECONDS_IN_ALL = 5


class Replacer:
    def __init__(
        self,
        setup: Setup,
        macros: Macros,
        of_card: Sequence[Script],
        card_files: Collection[str],
        allow_card: bool | None,
    ) -> None:
        self.warnings: dict[str, None] = {}
        """About the scripts that SillyTavern may run, and that we don't."""
        self._macros = macros
        self._patterns = RegexRunner()
        self._seconds: dict[int, float] = defaultdict(float)
        self._scripts: list[Script] = []
        if not setup.scripts_enabled:
            return
        allow_preset = None
        if setup.allowed_presets is not None:
            allow_preset = setup.preset_name in setup.allowed_presets
        if allow_card is None and setup.allowed_cards is not None:
            allow_card = any(f"{name}.png" in setup.allowed_cards for name in card_files)
        self._scripts += setup.global_scripts
        for scripts, allowed, owner, advice in (
            (setup.preset_scripts, allow_preset, "preset", "Give your settings with --settings."),
            (of_card, allow_card, "card", "Set allow_card_regex in the sillytavern table."),
        ):
            if allowed:
                self._scripts += scripts
            elif scripts and allowed is None:
                warning = (
                    f"The {owner}'s regex scripts aren't run, as nothing says if you allow them."
                )
                self.warnings[f"{warning} {advice}"] = None

    def apply(self, text: str, placement: int, depth: int | None) -> str:
        for at, script in enumerate(self._scripts):
            if text and placement in script.placements and _reaches(script, depth):
                started = time.thread_time()
                try:
                    if self._seconds[at] > _SECONDS_IN_ALL:
                        raise TooSlow
                    text = self._run(script, text)
                except TooSlow:
                    self._skip(script, "takes too long")
                self._seconds[at] += time.thread_time() - started
        return text

    def _run(self, script: Script, text: str) -> str:
        written = script.pattern
        if script.macros_in_pattern == 1:
            written = self._macros.expand(written)
        elif script.macros_in_pattern == 2:
            written = self._macros.expand_escaping(written, _escaped)
        source, flags = _source_and_flags(written)
        is_valid = source and set(flags) <= _FLAGS
        matches = self._patterns.find(source, flags, text) if is_valid else None
        if matches is None:
            self._skip(script, "has an invalid pattern")
        if not matches:
            return text
        units, pieces, done, size = matches[0].string, [], 0, len(text)
        for match in matches:
            pieces += [units[done : match.start()], self._replacement(script, match)]
            done, size = match.end(), size + len(pieces[-1])
            require_size(size, EXPANDED_BYTES, "After its regex scripts, a text")
        return from_units("".join([*pieces, units[done:]]))

    def _replacement(self, script: Script, match: Any) -> str:
        def group(reference: re.Match[str]) -> str:
            number, name = int(reference[1] or 0), reference[2]
            if name:
                found = match.groupdict().get(name) or ""
            else:
                found = (match[number] or "") if number <= match.re.groups else ""
            found = from_units(found)
            for trim in script.trims:
                found = found.replace(self._macros.expand(trim), "")
            return found

        return self._macros.expand(_GROUP.sub(group, script.replacement))

    def _skip(self, script: Script, reason: str) -> None:
        name = f' "{script.name}"' if script.name else " without a name"
        self.warnings[f"The regex script{name} {reason}, so it is skipped."] = None


def _reaches(script: Script, depth: int | None) -> bool:
    least, most = script.min_depth, script.max_depth
    if depth is None:
        return True
    return (least is None or depth >= least) and (most is None or most < 0 or depth <= most)


def _source_and_flags(written: str) -> tuple[str, str]:
    """Splits `/pattern/flags`. With letters that are no flags, all of it is the pattern."""
    first_line = written.lstrip("\n").partition("\n")[0]
    if not (literal := _LITERAL.match(first_line)):
        return first_line, ""
    source, flags = literal.groups()
    are_flags = len(set(flags)) == len(flags) and set(flags) <= _FLAGS | _FLAGS_OF_OTHER_DIALECTS
    return (source, flags) if are_flags else (written, "")


def _escaped(value: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", value).replace("\n", r"\n").replace("\r", r"\r")
