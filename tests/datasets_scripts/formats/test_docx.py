import docx
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml.ns import nsdecls

from datasets_scripts.reading import read_documents


def test_footnotes_follow_the_body(tmp_path):
    document = docx.Document()
    document.add_paragraph("Keep the ferry.")
    notes = "".join(
        f"<w:footnote><w:p><w:r>{run}</w:r></w:p></w:footnote>" for run in ("<w:separator/>", "<w:t>All year.</w:t>")
    )
    xml = f"<w:footnotes {nsdecls('w')}>{notes}</w:footnotes>"
    part = Part(PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, xml.encode(), document.part.package)
    document.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    document.save(tmp_path / "a.docx")
    assert [each["text"] for each in read_documents(tmp_path / "a.docx")] == ["Keep the ferry.\n\nAll year."]
