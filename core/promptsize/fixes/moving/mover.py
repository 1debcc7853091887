"""Turns pieces of an agent's instructions into proposals that move them."""

import os
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from promptsize.base.lazy import cached_property
from promptsize.base.progress import checkpoint
from promptsize.base.text.edits import Edit
from promptsize.checks.checking import judge
from promptsize.fixes.draft import Draft
from promptsize.fixes.moving.destinations import Destination, Destinations, file_names
from promptsize.fixes.moving.folders import folder_of
from promptsize.fixes.moving.pieces import Piece, list_ends, pieces_in
from promptsize.fixes.moving.pointer import pointer
from promptsize.fixes.moving.ranking import Rank, rank
from promptsize.fixes.moving.relinking import Links, Relinking, link_to
from promptsize.fixes.moving.surroundings import Surroundings
from promptsize.fixes.proposal import Move, Proposal
from promptsize.fixes.trims.safe import safe_trims
from promptsize.fixes.trims.trimmable import Trimmable
from promptsize.model import wording
from promptsize.model.hosts.catalogue import FileKind
from promptsize.model.hosts.recognition import kind_of
from promptsize.project import scope

_ESSENTIAL = (Rank.GENERAL, Rank.PURPOSE, Rank.CRITICAL)
_MOST_PLACES_TRIED = 4
_RUNNING_TEXT = re.compile(r"[ \t]*\n *(?!</)[^\s#]")


class Candidate(NamedTuple):
    piece: Piece
    folder: str | None
    """The folder that it is about, if it is about one."""
    rank: Rank
    saving: int
    """About how many tokens the prompt would lose. Only a recount can tell."""


class Mover:
    """Moves pieces of any of a draft's texts."""

    def __init__(self, draft: Draft, texts: Sequence[Trimmable]) -> None:
        file = draft.prompts[0].parsed.host_file
        prose = (text for text in texts if text.outline.sections)
        self._texts = [_TextMover(draft, text, file.kind) for text in prose] if file else []
        self.candidates = [each for text in self._texts for each in text.candidates(text.pieces)]

    def inside(self, whole: Candidate) -> list[Candidate]:
        """Lists what could move in a candidate's place, even the ends of its lists."""
        held = [each for each in self.candidates if whole.piece.holds(each.piece)]
        ends = [end for each in held for end in list_ends(each.piece)]
        held += (each for text in self._texts for each in text.candidates(ends))
        return [each for each in dict.fromkeys(held) if each != whole]

    def proposals(self, chosen: Collection[Candidate]) -> list[Proposal]:
        """Returns moves that must be made together, since they may link to each other."""
        taken: set[Path] = set()
        return [each for text in self._texts for each in text.proposals(chosen, taken)]


class _TextMover:
    def __init__(self, draft: Draft, text: Trimmable, kind: FileKind) -> None:
        self._draft = draft
        self._text = text
        self._path = path = text.passage.location.source.path
        self._around = Surroundings(draft.project, path, draft.project.budgets.root_of(draft.path))
        self._kind = kind_of(path) or kind
        self._destinations = Destinations(self._around, self._kind)
        self._links = Links(text, self._around.path)
        self._is_prompt = draft.project.selection.takes
        self._accepted: dict[tuple[Piece, Path], bool] = {}

    @property
    def pieces(self) -> Iterator[Piece]:
        if self._destinations.folder:
            yield from pieces_in(self._text, self._around.imports)

    def candidates(self, pieces: Iterable[Piece]) -> Iterator[Candidate]:
        """Yields the pieces that are worth a file: at least twice as long as their pointers."""
        if not (linked := self._destinations.folder):
            return
        files, count = self._draft.project.files, self._draft.prompts[0].parsed.tokenizer.count
        # Only where a new file would be a prompt can a piece be too much for it.
        has_limits = self._is_prompt(linked / "notes.md")
        for piece in (each for each in pieces if each.text is self._text):
            checkpoint()
            folder = folder_of(piece, files, self._around.base)
            found = Candidate(piece, folder, rank(piece, is_for_one_folder=bool(folder)), 0)
            cost = count(self._pointer(found, linked / f"{next(file_names(piece))}.md"))
            if piece.tokens >= 2 * cost and (not has_limits or self._place(found, ())):
                yield found._replace(saving=piece.tokens - cost)

    def proposals(self, chosen: Collection[Candidate], taken: set[Path]) -> list[Proposal]:
        """Adds the files that they create to those `taken`."""
        places = {}
        own = (each for each in chosen if each.piece.text is self._text)
        for each in sorted(own, key=lambda each: each.piece.start):
            if place := self._place(each, taken):
                places[each] = place
                taken.add(place.path)
        return self._moves(places) if places else []

    def _moves(self, places: dict[Candidate, Destination]) -> list[Proposal]:
        paths = {each.piece: place.path for each, place in places.items()}
        relinking = Relinking(self._links, paths, self._around.linked_anchors)
        ending = self._draft.revision.line_ending(self._path)
        moves = []
        for each, (path, front_matter) in places.items():
            piece = each.piece
            left = "\n\n".join([self._pointer(each, path), *relinking.left_behind(piece)])
            move = self._text.trim([_set_apart(piece, left)], self._title(piece, path))
            # The next run would tidy a new file that is a prompt.
            tidying = self._tidying if self._is_prompt(path) else []
            content = front_matter + relinking.moved(piece, tidying)
            new_files = {path: content.replace("\n", ending)}
            is_stressed = each.rank >= Rank.STRESSED
            record = Move(piece.title, self._path, path, piece.tokens, is_stressed)
            moves.append(move._replace(new_files=new_files, move=record))
        if edits := relinking.staying():
            moves.append(self._text.trim(edits))
        return moves

    @cached_property
    def _tidying(self) -> list[Edit]:
        trims = safe_trims([self._text])
        return [edit for trim in trims for edit in trim.text_edits[self._text.passage]]

    def _place(self, candidate: Candidate, taken: Collection[Path]) -> Destination | None:
        places = self._destinations.of(candidate.piece, candidate.folder)
        free = islice((each for each in places if each.path not in taken), _MOST_PLACES_TRIED)
        return next((each for each in free if self._accepts(candidate, each)), None)

    def _accepts(self, candidate: Candidate, place: Destination) -> bool:
        key = candidate.piece, place.path
        if key not in self._accepted:
            self._accepted[key] = not self._is_prompt(place.path) or self._passes(candidate, place)
        return self._accepted[key]

    def _passes(self, candidate: Candidate, place: Destination) -> bool:
        """Tells whether a new prompt would have no finding, and add to no bundle."""
        result = self._draft.after(self._moves({candidate: place}))
        if result is None or (selected := scope.opened(result.project, place.path)).bundles:
            return False
        return all(each.path != place.path for each in judge(result.project, selected).findings)

    def _pointer(self, candidate: Candidate, path: Path) -> str:
        target = link_to(path, self._around.path)
        is_essential = candidate.rank in _ESSENTIAL and not candidate.piece.part
        line = pointer(candidate.piece, target, candidate.folder, is_essential=is_essential)
        if self._kind.hides_its_path:
            line += f" The file is `{path.relative_to(self._around.base).as_posix()}`."
        return line

    def _title(self, piece: Piece, path: Path) -> str:
        name = Path(os.path.relpath(path, self._draft.path.parent)).as_posix()
        part = f"the {piece.part} of " if piece.part and not piece.label else ""
        return f'Move {part}"{wording.title(piece.title)}" to {name}'


def _set_apart(piece: Piece, replacement: str) -> Edit:
    """Replaces a piece with a paragraph of its own, which no line around it may run into."""
    text = piece.text.text
    is_apart = piece.start == piece.section.body or text.endswith("\n\n", 0, piece.start)
    runs_on = _RUNNING_TEXT.match(text, piece.end)
    above, below = "" if is_apart else "\n", "\n" if runs_on else ""
    # In a text that is indented throughout, a line at the edge would change how the rest nests.
    margin = piece.written[:3].removesuffix(piece.written[:3].lstrip(" "))
    return Edit(piece.start, piece.end, f"{above}{margin}{replacement}{below}")
