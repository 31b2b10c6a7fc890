drop table old_principle_claims, old_searchable_issues, old_citation_edges, old_appeals, old_search_index,
    old_citation_network, old_filtered_citations, old_corrected_texts, old_issue_details, old_issue_lists,
    old_source_citations, old_extracted_text, old_raw_pdfs, old_replies, old_batch_requests;
alter table judgments drop column path, drop column wording;
