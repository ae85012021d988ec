"""The server's page: a text in, and its graph beside a slider."""

from pathlib import Path

from jinja2 import Template

PAGE_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'unsafe-inline'; frame-ancestors 'none'"
    )
}
SCRIPT = Path(__file__).with_name("page.js").read_bytes()


def page_html(threshold: float) -> str:
    template = Path(__file__).with_name("page.html").read_text(encoding="utf-8")
    return Template(template, autoescape=True).render(threshold=f"{threshold:.2f}")
