"""The public corpora that a model learned from, itself or through earlier models, whose terms its card must give."""

from pathlib import Path

from gmam.hub.records import read_record, read_settings
from gmam.hub.starters import STARTERS_FOLDER, starter_names

# As records name them. The name of somebody's own data is not passed on.
_CORPORA = {"CDCP", "AAE", "gmam-general", "gmam-multilingual"}


def corpora_behind(folder: Path) -> list[str]:
    """Empty for a plain encoder. A starter among its bases counts even where no record says so."""
    data, settings = read_record(folder).get("data", {}), read_settings(folder)
    found = {data.get("name"), *data.get("earlier_corpora", [])}
    for member in (settings, *(settings.get("member_changes") or [])):
        if (base := (member.get("base_model") or "").partition("@")[0]) in starter_names():
            found.update(corpora_behind(STARTERS_FOLDER / base))
    return sorted(found & _CORPORA)
