"""A judgment in the other files that lawyers hold."""

import html
import io
import zipfile

from asn1crypto import cms

_RELATION = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_PACKAGE = "http://schemas.openxmlformats.org/package/2006/relationships"
_NAMESPACES = f'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:r="{_RELATION}"'


def signed(content, *, chunked=False):
    """An envelope with no signer, since signatures are not checked. `chunked` is how streaming signers write it."""
    if chunked:
        chunks = b"".join(cms.OctetString(content[at : at + 1000]).dump() for at in range(0, len(content), 1000))
        inner = b"\x30\x80" + cms.ContentType("data").dump() + b"\xa0\x80\x24\x80" + chunks + bytes(6)
        body = b"\x30\x80\x02\x01\x01\x31\x00" + inner + b"\x31\x00" + bytes(2)
        return b"\x30\x80" + cms.ContentType("signed_data").dump() + b"\xa0\x80" + body + bytes(4)
    inner = {"content_type": "data", "content": content}
    data = {"version": "v1", "digest_algorithms": [], "encap_content_info": inner, "signer_infos": []}
    return cms.ContentInfo({"content_type": "signed_data", "content": data}).dump()


def paragraphs(text):
    return "".join(
        f'<w:p><w:r><w:t xml:space="preserve">{html.escape(line)}</w:t></w:r></w:p>' for line in text.splitlines()
    )


def as_docx(body, footnote=""):
    def relations(**targets):
        rows = "".join(
            f'<Relationship Id="{kind}" Type="{_RELATION}/{kind}" Target="{to}"/>' for kind, to in targets.items()
        )
        return f'<Relationships xmlns="{_PACKAGE}">{rows}</Relationships>'

    note = f'<w:footnote w:id="1">{paragraphs(footnote)}</w:footnote>' if footnote else ""
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as docx:
        docx.writestr("_rels/.rels", relations(officeDocument="word/document.xml"))
        docx.writestr("word/_rels/document.xml.rels", relations(footnotes="footnotes.xml"))
        docx.writestr("word/document.xml", f"<w:document {_NAMESPACES}><w:body>{body}</w:body></w:document>")
        docx.writestr("word/footnotes.xml", f"<w:footnotes {_NAMESPACES}>{note}</w:footnotes>")
    return file.getvalue()


def as_rtf(text):
    escaped = "".join(chr(byte) if byte < 128 else f"\\'{byte:02x}" for byte in text.encode("cp1252"))
    return ("{\\rtf1\\ansi\\ansicpg1252{\\fonttbl{\\f0 Times;}}" + escaped.replace("\n", "\\par\n") + "}").encode()


def as_web_page(text):
    body = "".join(f"<p>{html.escape(line)}</p>" for line in text.splitlines())
    return f"<!-- saved from url -->\n<!DOCTYPE html><html><script>var a;</script><body>{body}</body></html>"
