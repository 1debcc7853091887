"""Reports for programs."""

import json
from pathlib import Path
from typing import Any

from promptsize.api import (
    Budgeted,
    BundleKey,
    Certainty,
    Finding,
    Measured,
    MeasuredPrompt,
    Project,
    Source,
    Verdict,
    stored,
)
from promptsize_linter.terminal import shown_path

Json = dict[str, Any]


def print_json(fields: Json) -> None:
    print(json.dumps({"version": 1, **fields}))


def report_json(verdict: Verdict) -> Json:
    project, selected = verdict.project, verdict.scope
    listed = {(each.path, each.name) for each in verdict.summaries}
    paths = {path for path, _ in listed}
    prompts = [
        prompt
        for path, certainty in selected.files.items()
        if path in paths
        for prompt in _prompts_in(project, path, certainty)
        if (path, prompt["name"]) in listed
    ]
    return {
        "prompts": prompts,
        "bundles": [_bundle(project, key) for key in selected.bundles],
        "findings": list(map(finding_json, verdict.findings)),
    }


@stored
def _prompts_in(project: Project, path: Path, certainty: Certainty) -> list[Json]:
    return list(map(_prompt, project.analyse(path, certainty).prompts))


def _prompt(prompt: MeasuredPrompt) -> Json:
    keys = ("name", "format", "tokenizer", "exact", "floor", "tokens", "budget")
    return {
        "path": shown_path(prompt.path),
        **_fields(prompt, *keys, "never_trim_tokens", "permanent_tokens"),
        **_standing(prompt),
        "unknowns": list(prompt.unknowns),
        "estimates": list(prompt.estimates),
        "sources": [each._asdict() | {"path": shown_path(each.path)} for each in prompt.sources],
        "parts": [_part(part, prompt.source) for part in prompt.parts],
    }


def finding_json(finding: Finding) -> Json:
    return {
        **_fields(finding, "rule", "severity"),
        "path": shown_path(finding.path),
        **_fields(finding, "line", "column", "end_line", "end_column", "message"),
    }


def _part(part: Measured, source: Source) -> Json:
    location = part.location
    return {
        "name": part.name,
        "kind": part.kind,
        **({} if location.source is source else {"path": shown_path(location.source.path)}),
        "line": location.line,
        **_fields(part, "tokens", "overhead", "never_trim", "loads"),
        "parts": [_part(child, source) for child in part.parts],
    }


@stored
def _bundle(project: Project, key: BundleKey) -> Json:
    bundle = project.bundle(key)
    files = dict.fromkeys(shown_path(member.path) for member in bundle.members)
    return {
        "path": shown_path(bundle.path),
        **_fields(bundle, "name", "host", "tokenizer", "exact", "floor", "tokens", "budget"),
        "never_trim_tokens": bundle.never_trim_tokens,
        **_standing(bundle),
        "files": list(files),
    }


def _standing(subject: Budgeted) -> Json:
    limit = subject.limit and _fields(subject.limit, "size", "most", "unit", "rule", "scope")
    return {"standing": subject.standing, "limit": limit}


def _fields(subject: object, *names: str) -> Json:
    return {name: getattr(subject, name) for name in names}
