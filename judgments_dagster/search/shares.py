"""How common each word of the index is, which ranking weighs it by."""

from judgments_dagster.store.database import Store

SAMPLE = 20_000  # issues from which the words' shares are estimated


def update_word_shares(store: Store, *, force: bool = False) -> None:
    """Estimates them again once the index has grown or shrunk by a tenth."""
    issues = store.query("select count(*) from searchable_issues")[0][0]
    known = store.query("select issues from word_shares where word = ''")
    if not force and known and issues > 200 and abs(issues - known[0].issues) < known[0].issues / 10:
        return
    sample = f"""select words, length
        from searchable_issues tablesample system ({min(100, 100 * SAMPLE / max(issues, 1))}) repeatable (1)"""
    store.query(
        f"""lock table word_shares in exclusive mode; delete from word_shares;
        with sample as (select count(*) as size, avg(length) as length from ({sample}) s)
        insert into word_shares select word, ndoc::real / size, {issues}
        from ts_stat('select words from ({sample}) s'), sample
        union all select '', length, {issues} from sample where size > 0"""
    )
