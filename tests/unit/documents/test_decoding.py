import pytest

from judgments_dagster.documents import reader as reading
from judgments_dagster.documents.files import find_files
from judgments_dagster.errors import BadInput
from tests.support import portal


def read(*paths, interpret=reading.as_document):
    complaints = []
    files = find_files(paths, lambda path, cause: complaints.append(BadInput(cause)))
    return [result for _, result in reading.read_files(files, interpret)] + complaints


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_files_as_people_save_them(tmp_path, encoding):
    text = portal.as_text(portal.LONG)
    (path := tmp_path / "SENTENZA.TXT").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert read(path)[0][2].text == text
