-- Of release 0.1.0's batch requests, those that no result has come for are still out.
update batch_requests b set state = 'closed' where exists (select from requests r where r.request = b.request);
