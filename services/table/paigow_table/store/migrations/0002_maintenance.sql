-- usable from 1

-- While it is on, no table deals.
CREATE TABLE maintenance (
    is_on boolean NOT NULL,
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row)
);
INSERT INTO maintenance (is_on) VALUES (false);
