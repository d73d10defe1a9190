-- usable from 1

-- Reconciliation looks at each entry that no event caused, and must not scan the rest for them.
CREATE INDEX entries_without_event ON entries (entry_id) WHERE seq IS NULL;
