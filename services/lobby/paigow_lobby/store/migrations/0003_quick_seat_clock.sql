-- usable from 1

-- Quick seat passes over tables with a short clock, and can now do so without reading their rows.
DROP INDEX directory_with_room;
CREATE INDEX directory_with_room ON directory (stake, seated DESC, number, time_limit_ms)
    WHERE listed AND seated < seats AND waiting = 0;
