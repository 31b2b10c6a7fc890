"""Invented rulings of the Cassazione, in the layouts of its archive. It imports nothing of the product."""

import io

from reportlab.pdfgen.canvas import Canvas

PRINCIPLE = (
    "In tema di notifiche, l'avviso consegnato al portiere è validamente notificato\n"
    "solo se il messo spedisce la raccomandata informativa e ne produce la ricevuta"
)
QUASHES = "accoglie il ricorso, cassa la sentenza impugnata e rinvia alla Corte di secondo grado"
TAXPAYER = "ALFA INVENTATA SRL, rappresentata e difesa dall'avvocato Nome Inventato"
OFFICE = "AGENZIA DELLE ENTRATE, rappresentata dall'Avvocatura generale dello Stato"


def file_name(number, suffix="txt", kind="O"):
    return f"snciv20255{number:05}{kind}.{suffix}"


def cover(title="ORDINANZA", reviewed="della COMM.TRIB.REG. LOMBARDIA n. 90003/04/2024", claimant=TAXPAYER):
    return (
        f"{title}\nsul ricorso iscritto al n. 12/2025 R.G. proposto da:\n{claimant}\n- ricorrente -\ncontro\n{OFFICE}\n"
        f"- controricorrente -\navverso la sentenza {reviewed},\ndepositata il 28/05/2024;\n"
    )


def as_text(number, ruling=QUASHES, **details):
    return f"""Oggetto: Tributi - Notifica al portiere
{cover(**details)}udita la relazione svolta nella camera di consiglio dal Consigliere Primo Giudice.
FATTI DI CAUSA
1. La società impugnava un avviso di accertamento di euro {number}, consegnato al portiere.
2. La Commissione regionale respingeva il suo appello, e la società ricorre con un motivo.
RAGIONI DELLA DECISIONE
1. Con l'unico motivo la ricorrente denuncia la nullità della notifica, perché mancava la
raccomandata informativa prescritta dall'art. 60 del d.P.R. n. 600 del 1973.
1.1. Il motivo è fondato. La notifica al portiere si perfeziona con la spedizione della
raccomandata (Cass. n. 90100/2025), e di questa l'ufficio non ha dato alcuna prova.
2. Va affermato il seguente principio di diritto: «{PRINCIPLE}».
P.Q.M.
La Corte {ruling}.
Così deciso in Roma il 4 novembre 2025.
"""


def as_decree():
    return (
        cover("DECRETO") + "rilevato che la parte ha aderito alla definizione agevolata e ha pagato quanto dovuto,\n"
        "e che nessuna delle parti ha chiesto la decisione del ricorso;\n"
        "DICHIARA ESTINTO IL PROCESSO\nRoma, 05/11/2025\n"
    )


def as_pdf(number):
    """With the party's name blanked, and the header drawn last."""
    header = f"Civile Ord. Sez. 5 Num. {number} Anno 2025\nPresidente: GIUDICE PRIMO\nData pubblicazione: 13/11/2025"
    canvas = Canvas(pdf := io.BytesIO(), invariant=True)
    for top, text in ((700, as_text(number, claimant=", rappresentata e difesa dall'avvocato")), (800, header)):
        for place, line in enumerate(text.splitlines()):
            canvas.drawString(40, top - 15 * place, line)
    canvas.save()
    return pdf.getvalue()
