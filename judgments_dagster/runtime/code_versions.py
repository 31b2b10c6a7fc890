"""The version of a computation: a digest of the code and tables that it really imports, without their comments."""

import ast
import json
import os
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_cache_path

from judgments_dagster.runtime.digest import digest

PACKAGE = Path(__file__).parents[1]
_PREFIX = "judgments_dagster."
# They decide where and when a row is computed, never what it holds. Another stage's change arrives as a changed input.
_PLUMBING = ("errors", "provider", "runtime", "settings", "stages", "store")
_TABLES = (".csv", ".json", ".toml", ".txt", ".xsd")


class _Module(NamedTuple):
    digest: str
    imports: list[list[str]]  # module and name
    strings: str  # where it would name a table


@cache
def code_version(*modules: str, package: Path = PACKAGE) -> str:
    """`modules` are named as they are imported."""
    waiting = [path for module in modules if (path := _source(package, module))]
    assert len(waiting) == len(modules), modules
    digests: dict[Path, str] = {}
    while waiting:
        if (path := waiting.pop()) in digests:
            continue
        module = _read(path)
        digests[path] = module.digest
        digests |= {table: digest(table.read_bytes()) for table in _tables(path.parent) if table.stem in module.strings}
        for parent, name in module.imports:
            if parent.removeprefix(_PREFIX).partition(".")[0] not in _PLUMBING:
                waiting += filter(None, [_source(package, f"{parent}.{name}") or _source(package, parent)])
    return digest(*sorted(digests.values()))


@cache
def _source(package: Path, module: str) -> Path | None:
    path = package.joinpath(*module.split(".")[1:])
    return next((file for file in (path.with_suffix(".py"), path / "__init__.py") if file.exists()), None)


@cache
def _tables(folder: Path) -> list[Path]:
    return [path for path in folder.iterdir() if path.suffix in _TABLES]


@cache
def _read(path: Path) -> _Module:
    """Parsing the whole package would add a quarter of a second to each command, so the outcome is cached."""
    source = path.read_bytes()
    cached = user_cache_path("judgments-dagster") / "code" / digest(source, Path(__file__).read_bytes())
    with suppress(OSError, ValueError):
        return _Module(*json.loads(cached.read_bytes()))
    module = _parse(source)
    with suppress(OSError):
        cached.parent.mkdir(parents=True, exist_ok=True)
        (draft := cached.with_suffix(f".{os.getpid()}")).write_text(json.dumps(module))
        draft.replace(cached)
    return module


def _parse(source: bytes) -> _Module:
    tree = ast.parse(source)
    imports = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
            node.body = node.body[ast.get_docstring(node) is not None :]
        elif isinstance(node, ast.ImportFrom) and node.module and node.module.startswith(_PREFIX):
            imports += [[node.module, alias.name] for alias in node.names]
    strings = [node.value for node in ast.walk(tree) if isinstance(node, ast.Constant) and isinstance(node.value, str)]
    return _Module(digest(ast.unparse(tree)), imports, " ".join(string for string in strings if " " not in string))
