from judgments_dagster.runtime.private_files import write_private


def test_new_and_overwritten_files_are_their_owner_s_alone(tmp_path):
    new, old = tmp_path / "new", tmp_path / "old"
    old.write_text("a longer text")
    old.chmod(0o644)
    for file in new, old:
        write_private(file, b"text")
        assert (file.read_bytes(), file.stat().st_mode & 0o777) == (b"text", 0o600)
