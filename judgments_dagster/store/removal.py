"""Deletes judgments with all that came from them, and remembers just enough to keep them out."""

from sqlalchemy import Connection

from judgments_dagster.store.database import Store, run


def unknown_names(store: Store, names: list[str]) -> list[str]:
    """Those that are neither stored nor removed."""
    sql = """select name from judgments where name = any(:names)
        union select name from removed_judgments where name = any(:names)"""
    known = {row.name for row in store.query(sql, names=names)}
    return [name for name in names if name not in known]


def removed_names(store: Store) -> list[str]:
    return [row.name for row in store.query("select name from removed_judgments order by 1")]


def delete_judgments(connection: Connection, names: list[str]) -> list[str]:
    """Returns the paths of their files."""
    ids = [
        row.id for row in run(connection, "select id from judgments where name = any(:names) for update", names=names)
    ]
    paths = [row.path for row in run(connection, "select path from files where judgment_id = any(:ids)", ids=ids)]
    for sql in (
        """insert into removed_judgments (name, digests) select j.name, array(
            select unnest(array[wording, file_hash]) from documents where judgment_id = j.id
            union select file_hash from files where judgment_id = j.id)
        from judgments j where j.id = any(:ids)""",
        # The cost stays. An error may quote a reply.
        """update requests set judgment_id = null, error = case when error is not null then 'removed' end
        where judgment_id = any(:ids)""",
        "update files set conflict = null where conflict = any(:names)",
        "delete from failures where subject = any(:paths)",
        "delete from selected_judgments where judgment_id = any(:ids)",
        "delete from portal_metadata where name = any(:names)",
        "delete from judgments where id = any(:ids)",
    ):
        run(connection, sql, ids=ids, names=names, paths=paths)
    return paths


def forget_removals(store: Store, names: list[str]) -> None:
    store.query("delete from removed_judgments where name = any(:names)", names=names)
