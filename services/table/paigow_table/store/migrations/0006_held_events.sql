-- usable from 1

-- The events after `held_after` need not reach consumers before `held_until`. That holds only while
-- `held_through` is the table's last event, so an append by an earlier release ends it.
ALTER TABLE heads
    ADD COLUMN held_after bigint, ADD COLUMN held_through bigint, ADD COLUMN held_until timestamptz;
