"""Imports run one way, down the list of docs/architecture.md."""

import re
from pathlib import Path

PACKAGE = Path(__file__).parents[1] / "sigmine"
# Each may import from those after it. Those in one tuple may not import from each other.
LAYERS = [
    ("__main__",),
    ("cli",),
    ("__init__",),
    ("methods.explain",),
    ("methods.findings",),
    ("methods.rules", "methods.itemsets", "methods.ctarone", "methods.inspect"),
    ("methods",),
    *((name,) for name in ("results", "output", "engine", "stats", "items", "read", "columns")),
    *((name,) for name in ("parallel", "options", "wording", "errors", "version")),
]
DEPTHS = {name: depth for depth, names in enumerate(LAYERS) for name in names}
IMPORT = re.compile(r"^ *(?:from|import) sigmine\.([\w.]+)", re.MULTILINE)
SOURCES = sorted(path for path in PACKAGE.rglob("*") if path.suffix in (".py", ".pyx", ".pxd"))


def layer_of(parts):
    return next(name for name in (".".join(parts[:2]), parts[0]) if name in DEPTHS)


def upward_imports(path):
    own = layer_of(path.relative_to(PACKAGE).with_suffix("").parts)
    imported = {layer_of(name.split(".")) for name in IMPORT.findall(path.read_text("utf-8"))}
    return [(path, name) for name in imported - {own} if DEPTHS[name] <= DEPTHS[own]]


def test_each_module_imports_only_from_its_own_layer_and_those_below():
    assert len(SOURCES) > len(LAYERS)
    assert [found for path in SOURCES for found in upward_imports(path)] == []
