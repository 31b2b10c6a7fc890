"""Splits Italian tax judgments into legal issues, and keeps only the citations that the judgment supports."""

from pathlib import Path

# In a checkout, assets/, resources/, prompts/ and sql/ stand beside this folder. Python finds this copy first when
# it is started there, as `dagster dev` does, even if the package was installed from a wheel.
if (Path(__file__).parents[1] / "workspace.yaml").exists():
    __path__.append(str(Path(__file__).parents[1]))
