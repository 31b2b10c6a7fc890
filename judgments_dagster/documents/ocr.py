"""Reads a scanned page with Tesseract."""

import io
import os
import subprocess
from pathlib import Path

from judgments_dagster.documents.files import read_bytes
from judgments_dagster.documents.pages import open_pdf
from judgments_dagster.errors import BadInput
from judgments_dagster.printable import UNPRINTABLE

_LONG_SIDE_PIXELS = 3500  # A4 at 300 dpi; fixed, so that a huge page costs no more
PAGE_SECONDS = 120


def recognize_page(path: str, number: int, tesseract_prefix: Path) -> str:
    with open_pdf(read_bytes(path)) as pdf:
        page = pdf[number]
        image = io.BytesIO()
        page.render(scale=_LONG_SIDE_PIXELS / max(page.get_size()), grayscale=True).to_pil().save(image, "PPM")
    command = [str(tesseract_prefix / "bin/tesseract"), "-", "-", "-l", "ita", "--dpi", "300", "--psm", "4"]
    command += ["--tessdata-dir", str(tesseract_prefix / "share/tessdata")]
    # One thread, since pages already run side by side.
    environment = os.environ | {"OMP_THREAD_LIMIT": "1"}
    result = subprocess.run(command, input=image.getvalue(), capture_output=True, env=environment, timeout=PAGE_SECONDS)
    if result.returncode:
        raise BadInput(f"Tesseract failed on page {number + 1}: {result.stderr.decode(errors='replace').strip()}")
    return UNPRINTABLE.sub(" ", result.stdout.decode())
