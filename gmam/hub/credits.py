"""The public corpora that a model learned from, itself or through earlier models, whose terms its card must give."""

from pathlib import Path

from datasets_scripts.corpora.loading import CORPORA, corpus_title
from gmam.hub import starters
from gmam.hub.records import read_record, read_settings

_PUBLIC = set(map(corpus_title, CORPORA))  # the name of somebody's own data is not passed on


def corpora_behind(folder: Path) -> list[str]:
    """Empty for a plain encoder. A starter among its bases counts even where no record says so."""
    settings, found = read_settings(folder), _recorded_corpora(folder)
    for member in (settings, *(settings.get("member_changes") or [])):
        if (base := (member.get("base_model") or "").partition("@")[0]) in starters.starter_names():
            found |= _recorded_corpora(starters.STARTERS_FOLDER / base)
    return sorted(found)


def _recorded_corpora(folder: Path) -> set[str]:
    data = read_record(folder).get("data", {})
    return _PUBLIC & {data.get("name"), *data.get("earlier_corpora", [])}
