"""Invented judgments in the portal's layout. `python -m tests.support.portal` writes examples/ anew."""

import io
import textwrap
from pathlib import Path

from reportlab import rl_config
from reportlab.pdfgen.canvas import Canvas

from judgments_dagster.documents.courts import COURTS

ROOT = Path(__file__).parents[2]
METADATA_HEADER = [
    "Codice autorità emittente",
    "Numero provvedimento",
    "Anno",
    "Materia",
    "Valore controversia",
    "external_link",
]
EXAMPLES = ROOT / "examples"
BODIES = {path.stem: path.read_text("utf-8") for path in sorted((Path(__file__).parent / "invented").glob("*.txt"))}
SHORT, LONG = "Sentenza_V10_90001_2024", "Sentenza_U24_90002_2023"
_DETAILS = {
    SHORT: {
        "act": "AVVISO DI INTIMAZIONE n. 07120249000000001 TASSE AUTOMOBILISTICHE 2016",
        "office": "Ag. Entrate - Riscossione",
    },
    "Sentenza_V70_90003_2024": {"appealed": "90002/2023 emessa dalla Corte di Giustizia Tributaria Primo grado MILANO"},
    "Sentenza_U91_90004_2025": {
        "act": "AVVISO DI ACCERTAMENTO n. 4410/2024 IMU 2019",
        "office": "Comune di Località_1",
    },
    "Sentenza_Z01_90005_2022": {
        "act": "AVVISO DI ACCERTAMENTO n. 311/2019 TARI 2017",
        "office": "Comune di Località_1",
        "appealed": "90011/2021 emessa dalla Commissione Tributaria Provinciale AREZZO",
        "by_office": True,
    },
    "Sentenza_V14_90006_2025": {"act": "AVVISO DI LIQUIDAZIONE n. 2021/1T/000001 REGISTRO 2021"},
}
_LINES_A_PAGE = 50

rl_config.useA85 = 0


def cover(
    name,
    act="AVVISO DI ACCERTAMENTO n. T9B030000001/2022 IRES-IVA 2018",
    office="Ag. Entrate Direzione Provinciale",
    appealed=None,
    by_office=False,
):
    _, code, _, year = name.split("_")
    court = COURTS[code]
    if int(year) > 2022:
        heading = (
            f"La Corte di Giustizia Tributaria di {'primo grado di' if court.degree == 1 else 'secondo grado della'}"
        )
    else:
        heading = f"La Commissione Tributaria {'Provinciale di' if court.degree == 1 else 'Regionale per la'}"
    taxpayer = f"{'Resistente' if by_office else 'Ricorrente'}_1 - CF_1\nDifeso da\nDifensore_1 - CF_Difensore_1"
    claimant, defendant = (office, taxpayer) if by_office else (taxpayer, office)
    lines = [
        "REPUBBLICA ITALIANA",
        "IN NOME DEL POPOLO ITALIANO",
        f"{heading} {court.place.upper()} Sezione 3, riunita in udienza il 14/05/{year} alle ore 09:30 con la "
        "seguente composizione collegiale:",
        "Giudice_1, Presidente\nGiudice_2, Relatore\nGiudice_3, Giudice",
        f"in data 14/05/{year} ha pronunciato la seguente\nSENTENZA",
        f"- {'sul ricorso' if court.degree == 1 else 'sull’appello'} n. 1187/{int(year) - 1} depositato il "
        f"09/10/{int(year) - 1}",
        f"proposto da\n{claimant}\ned elettivamente domiciliato presso "
        f"Email_1\ncontro\n{defendant}\nelettivamente domiciliato presso Email_2",
        "Avente ad oggetto l'impugnazione di:",
        *([f"- pronuncia sentenza n. {appealed} sez. 3\nAtti impositivi:"] if appealed else []),
        f"- {act}\na seguito di discussione in pubblica udienza",
    ]
    return "\n".join(lines) + "\n"


def stamp(name):
    _, _, number, year = name.split("_")
    return f"Sentenza n. {number}/{year}\nDepositato il 28/05/{year}\n"


def as_text(name, body=None):
    return stamp(name) + cover(name, **_DETAILS.get(name, {})) + (body or BODIES[name])


def as_pdf(name, body=None, decorate=None, **options):
    """`decorate(canvas, page_number)` may draw more on each page."""
    text = cover(name, **_DETAILS.get(name, {})) + (body or BODIES[name])
    return typeset(text, stamp(name), decorate, **options)


def typeset(text, stamped="", decorate=None, **options):
    lines = [line for paragraph in text.splitlines() for line in textwrap.wrap(paragraph, 100)]
    pages = [lines[start : start + _LINES_A_PAGE] for start in range(0, len(lines), _LINES_A_PAGE)]
    pdf = io.BytesIO()
    canvas = Canvas(pdf, invariant=True, **options)
    canvas.setTitle("Sentenza inventata")
    for number, page in enumerate(pages, 1):
        _draw(canvas, 480, 810, [f"Pag. {number} di {len(pages)}"])
        _draw(canvas, 55, 770, page)
        if number == 1:
            _draw(canvas, 55, 815, stamped.splitlines())
        if decorate:
            decorate(canvas, number)
        canvas.showPage()
    canvas.save()
    return pdf.getvalue()


def _draw(canvas, left, top, lines):
    block = canvas.beginText(left, top)
    block.setFont("Helvetica", 10, leading=14)
    block.textLines(lines)
    canvas.drawText(block)


if __name__ == "__main__":
    for name in BODIES:
        (EXAMPLES / f"{name}.pdf").write_bytes(as_pdf(name))
