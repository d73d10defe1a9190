-- usable from 1

-- Ties an operator's grant in the ledger to the act that says who made it, and why.
CREATE TABLE grants (
    entry_id bigint PRIMARY KEY,
    act_id bigint NOT NULL UNIQUE REFERENCES acts,
    chips bigint NOT NULL CHECK (chips > 0)
);
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON grants
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();

INSERT INTO acts (at, operator, kind, subject, detail)
SELECT released_at, released_by, 'release', table_id, 'event ' || seq
FROM releases ORDER BY released_at;
