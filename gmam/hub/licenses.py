"""A licence as the Hub wants it in a card: one of its own names, or `other` with a `license_name`."""

import difflib
import re

from processing.documents import InputError

_HUB_NAMES = """
afl-3.0 agpl-3.0 apache-2.0 artistic-2.0 bigcode-openrail-m bigscience-bloom-rail-1.0 bigscience-openrail-m bsd
bsd-2-clause bsd-3-clause bsd-3-clause-clear bsl-1.0 c-uda cc cc-by-2.0 cc-by-2.5 cc-by-3.0 cc-by-4.0 cc-by-nc-2.0
cc-by-nc-3.0 cc-by-nc-4.0 cc-by-nc-nd-3.0 cc-by-nc-nd-4.0 cc-by-nc-sa-2.0 cc-by-nc-sa-3.0 cc-by-nc-sa-4.0 cc-by-nd-4.0
cc-by-sa-3.0 cc-by-sa-4.0 cc0-1.0 cdla-permissive-1.0 cdla-permissive-2.0 cdla-sharing-1.0 creativeml-openrail-m
deepfloyd-if-license ecl-2.0 epl-1.0 epl-2.0 etalab-2.0 eupl-1.1 gemma gfdl gpl gpl-2.0 gpl-3.0 isc lgpl lgpl-2.1
lgpl-3.0 lgpl-lr llama2 lppl-1.3c mit mpl-2.0 ms-pl ncsa odbl odc-by ofl-1.1 openrail openrail++ osl-3.0 pddl
postgresql unknown unlicense wtfpl zlib
""".split()  # noqa: SIM905


def check_license(license: str | None, license_name: str | None) -> None:
    spelled = _spell(license or "")
    if (spelled == "other") != bool(license_name):
        raise InputError("A licence of your own takes both settings: --license other --license_name NAME.")
    if license and spelled not in (*_HUB_NAMES, "other"):
        close = difflib.get_close_matches(spelled, _HUB_NAMES, n=1)
        raise InputError(
            f"The Hub knows no licence {license!r}. Give one of its names, such as {close[0] if close else 'mit'}, "
            "or --license other --license_name NAME."
        )


def license_metadata(license: str | None, license_name: str | None) -> dict[str, str]:
    """Any licence gives valid metadata, since a record may hold one that was never checked."""
    if not license:
        return {}
    if _spell(license) in _HUB_NAMES:
        return {"license": _spell(license)}
    name = re.sub(r"[^a-z0-9.]+", "-", (license_name or license).lower()).strip("-")
    return {"license": "other", "license_name": name or "other"}


def _spell(license: str) -> str:
    return "-".join(license.lower().split())
