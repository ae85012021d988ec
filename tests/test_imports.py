import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
# Each may import only those before it.
ORDER = [
    "modeling_gmam",
    "processing",
    "datasets_scripts",
    "gmam",  # its __init__, which imports the public names on first use
    "gmam.guard",
    "gmam.hardware",
    "gmam.locks",
    "gmam.processes",
    "gmam.probe",
    "gmam.screening",
    "gmam.onnx",
    "gmam.hub",
    "gmam.prediction",
    "gmam.scoring",
    "gmam.analysis",
    "gmam.report",
    "gmam.documents",
    "gmam.serving",
    "gmam.spacy_component",
    "gmam.cluster",
    "gmam.training",
    "gmam.cli",
    "gmam.__main__",
]
REMOTE_CODE = ORDER[:2]


def package_of(parts):
    name = ".".join(parts[:2]) if parts[0] == "gmam" else parts[0]
    return "gmam" if name in ("gmam.__init__", "gmam.__version__") else name


def imported_by(path):
    """Imports inside functions count too."""
    for node in ast.walk(ast.parse((ROOT / path).read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            start = [*(path.parts[: -node.level] if node.level else []), *filter(None, (node.module or "").split("."))]
            yield from ([*start, alias.name] for alias in node.names)


@pytest.mark.parametrize("top", ORDER[:4])
def test_imports_go_one_way(top):
    for path in (path.relative_to(ROOT) for path in (ROOT / top).rglob("*.py")):
        own = package_of(path.with_suffix("").parts)
        assert own in ORDER, f"Give {own} its place in ORDER."
        allowed = [own] if own in REMOTE_CODE else ORDER[: ORDER.index(own) + 1]
        found = {package_of(parts) for parts in imported_by(path) if parts[0] in ORDER}
        assert found <= set(allowed), path
