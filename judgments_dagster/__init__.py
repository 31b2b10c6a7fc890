"""Splits Italian tax judgments into legal issues, and keeps only the citations that the judgment supports."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from judgments_dagster.corpus import Corpus
    from judgments_dagster.errors import JudgmentsError
    from judgments_dagster.operations.single import extract

__all__ = ["Corpus", "JudgmentsError", "extract"]
_MODULES = {"Corpus": "corpus", "JudgmentsError": "errors", "extract": "operations.single"}

# In a checkout, assets/, resources/, prompts/ and sql/ stand beside this folder. Python finds this copy first when
# it is started there, as `dagster dev` does, even if the package was installed from a wheel.
if (Path(__file__).parents[1] / "workspace.yaml").exists():
    __path__.append(str(Path(__file__).parents[1]))


def __getattr__(name: str) -> Any:
    """Imports the API when it is first used, since every command and worker imports this file."""
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
