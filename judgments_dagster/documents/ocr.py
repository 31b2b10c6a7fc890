"""Reads a scanned page with Tesseract."""

import io
import os
import subprocess
from pathlib import Path

import numpy
from PIL import Image, ImageOps

from judgments_dagster.documents.files import read_bytes
from judgments_dagster.documents.pages import open_pdf
from judgments_dagster.errors import BadInput
from judgments_dagster.text.printable import UNPRINTABLE

_LONG_SIDE_PIXELS = 3500  # A4 at 300 dpi; fixed, so that a huge page costs no more
_MOST_SKEW = 5  # degrees
PAGE_SECONDS = 120


def recognize_page(path: str, number: int, tesseract_prefix: Path) -> str:
    with open_pdf(read_bytes(path)) as pdf:
        page = pdf[number]
        scan = page.render(scale=_LONG_SIDE_PIXELS / max(page.get_size()), grayscale=True).to_pil()
        _straightened(scan).save(image := io.BytesIO(), "PPM")
    command = [str(tesseract_prefix / "bin/tesseract"), "-", "-", "-l", "ita", "--dpi", "300", "--psm", "4"]
    command += ["--tessdata-dir", str(tesseract_prefix / "share/tessdata")]
    # One thread, since pages already run side by side.
    environment = os.environ | {"OMP_THREAD_LIMIT": "1"}
    result = subprocess.run(command, input=image.getvalue(), capture_output=True, env=environment, timeout=PAGE_SECONDS)
    if result.returncode:
        raise BadInput(f"Tesseract failed on page {number + 1}: {result.stderr.decode(errors='replace').strip()}")
    return UNPRINTABLE.sub(" ", result.stdout.decode())


def _straightened(scan: Image.Image) -> Image.Image:
    """Tesseract breaks slanting lines into pieces, and gives the pieces out of order."""
    ink = ImageOps.invert(scan.reduce(4))

    def sharpness(degrees: float) -> float:
        rows = numpy.asarray(ink.rotate(degrees, Image.Resampling.BILINEAR)).sum(axis=1, dtype=float)
        return float(numpy.square(numpy.diff(rows)).sum())

    rough = max((halves / 2 for halves in range(-2 * _MOST_SKEW, 2 * _MOST_SKEW + 1)), key=sharpness)
    skew = max((rough + tenths / 10 for tenths in range(-3, 4)), key=sharpness)
    return scan.rotate(skew, Image.Resampling.BICUBIC, fillcolor=255)
