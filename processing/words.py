"""Aligns a text's atoms with a tokenizer's subwords. The result is words: what spans and pointers address."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from .normalization import Atom, Gap, split_atoms

if TYPE_CHECKING:
    from transformers import PreTrainedTokenizerBase

# Past this many subwords, a run of glued atoms is cut so that a window can end inside it.
_LONGEST_MERGE = 16

Breaks = Literal["none", "unpunctuated", "all"]


@dataclass(slots=True)
class Word:
    start: int  # offsets in the user's text, end exclusive
    end: int
    first_token: int  # positions in the text's subwords, both included
    last_token: int
    starts_sentence: bool
    starts_paragraph: bool


def split_words(
    text: str, tokenizer: "PreTrainedTokenizerBase", *, show_breaks: Breaks = "unpunctuated", lower_case: bool = False
) -> tuple[list[int], list[Word]]:
    """The text's subword ids, without special tokens, and its words. Atoms that share a subword are one word."""
    atoms = split_atoms(text)
    model_text, atom_ends = _join(atoms, show_breaks, lower_case)
    encoding = tokenizer(
        model_text,
        add_special_tokens=False,
        return_offsets_mapping=True,
        split_special_tokens=True,
        verbose=False,
    )

    words: list[Word] = []
    index, last_claimed = 0, -1
    for token, (start, end) in enumerate(encoding["offset_mapping"]):
        piece = model_text[start:end]
        if not piece.strip():
            continue
        start += len(piece) - len(piece.lstrip())
        while atom_ends[index] <= start:
            index += 1
        last = index
        while last + 1 < len(atoms) and atom_ends[last] < start + len(piece.strip()):
            last += 1
        is_glued = index <= last_claimed
        if is_glued and (last <= last_claimed or token - words[-1].first_token < _LONGEST_MERGE):
            words[-1].last_token, words[-1].end = token, max(words[-1].end, atoms[last].end)
        else:
            atom = atoms[max(index, last_claimed + 1)]
            is_break = atom.gap == Gap.BREAK
            # "2.5" and "example.org" hold a full stop, but no sentence starts there.
            opens = atom.gap != Gap.NONE or (atom.text[0].isalpha() and not atom.text[0].islower())
            starts_sentence = is_break or (atom.follows_sentence_end and opens)
            words.append(Word(atom.start, atoms[last].end, token, token, starts_sentence, is_break))
        last_claimed = max(last_claimed, last)
    return encoding["input_ids"], words


def _join(atoms: list[Atom], show_breaks: Breaks, lower_case: bool) -> tuple[str, list[int]]:
    """The text that the tokenizer reads, and where each atom ends in it.

    If a break shows only where no punctuation marks it, rewrapping a text never changes its graph.
    """
    pieces: list[str] = []
    ends, length = [], 0
    for atom in atoms:
        word = atom.text.casefold() if lower_case else atom.text
        is_shown = show_breaks == "all" or (show_breaks == "unpunctuated" and not atom.follows_sentence_end)
        if is_shown and pieces and atom.gap == Gap.BREAK:
            pieces.append("\n" + word)
        else:
            # The first word gets a space too, so that it has the same subwords as in any later window.
            pieces.append(word if pieces and atom.gap == Gap.NONE else " " + word)
        length += len(pieces[-1])
        ends.append(length)
    return "".join(pieces), ends
