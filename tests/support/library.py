"""A small invented corpus with one of everything that a page shows: three degrees, a quashing, a repair, a person."""

import shutil

from tests.support import invented_rulings, portal

APPEAL, RULING, IMPORTED = "Sentenza_V70_90003_2024", "Cassazione_90200_2025", "Sentenza_U13_77_2025"
SURNAME = "Inventatelli"
MARKUP = "<img src=x onerror=alert()>"
FACT = "L'avviso di accertamento è stato notificato al portiere il 3 marzo 2022."
INVENTED_FACT = "La società possiede un allevamento di struzzi."
_BODY = f"""SVOLGIMENTO DEL PROCESSO
Il sig. Ernesto {SURNAME} impugna un avviso di accertamento, notificato al portiere il 3 marzo 2022.
Il ricorrente deduce la violazione dell'art. 7 della legge n. 212/2000, perché l'atto non è motivato.
MOTIVI DELLA DECISIONE
Il ricorso è inammissibile perché tardivo. Ai sensi dell'art. 21 del d.lgs. 546/1992 il ricorso va proposto entro
sessanta giorni dalla notifica, e {SURNAME} lo ha proposto dopo la scadenza di questo termine.
P.Q.M.
La Corte dichiara inammissibile il ricorso.
"""
_XML = f"""<issues><issue id="Q1" title="{MARKUP.replace("<", "&lt;")}">
<text>Se sia tardivo il ricorso di {SURNAME} dopo la notifica al portiere <![CDATA[{MARKUP}]]>.</text>
<issue_outcome in_favour_of="tax_authority">Il ricorso è inammissibile perché tardivo.</issue_outcome>
<factual_premises><item>{FACT}</item><item>{INVENTED_FACT}</item></factual_premises>
<legal_references>
<item id="D1" type="legislation" ref="art. 21, comma 9, d.lgs. 546/1992"/>
<item id="D2" type="legislation" ref="art. 7 l. 212/2000"/>
<item id="D3" type="case_law" ref="Cass. n. 99999/2020"/>
</legal_references>
<citation_reason><item id_ref="D1">Il ricorso va proposto entro sessanta giorni dalla notifica.</item></citation_reason>
<judge_reasoning>Il ricorso va proposto entro sessanta giorni, ed è stato proposto dopo la scadenza.</judge_reasoning>
<summary>Ricorso tardivo.</summary>
</issue></issues>"""


def fill(site, folder):
    """Returns the folder of the PDFs."""
    pdfs = shutil.copytree(portal.EXAMPLES, folder / "pdfs")
    (pdfs / invented_rulings.file_name(90200)).write_text(invented_rulings.as_text(90200), "utf-8")
    site.run(pdfs)
    (text := folder / f"{IMPORTED}.txt").write_text(portal.as_text(IMPORTED, _BODY), "utf-8")
    (xml := folder / f"{IMPORTED}.xml").write_text(_XML, "utf-8")
    site.corpus.import_extractions(text, xml)
    return pdfs
