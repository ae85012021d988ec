"""The Jinja environment of both pages. Everything is escaped unless a template says otherwise."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from gmam.screening.text import one_line

TEMPLATES = Environment(
    loader=PackageLoader("gmam.report"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)


def _number(value: int) -> str:
    return f"{value:,}"


def _plural(value: int, one: str, many: str = "") -> str:
    return f"{value:,} {one if value == 1 else many or one + 's'}"


TEMPLATES.globals.update(zip=zip)
TEMPLATES.filters.update(
    one_line=one_line, number=_number, plural=_plural, people=lambda value: _plural(value, "person", "people")
)
