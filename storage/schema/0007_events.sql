-- What people said about events. None of it can be rebuilt.

CREATE TABLE events (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    tags TEXT NOT NULL, -- a JSON list of keys
    since REAL NOT NULL,
    until REAL NOT NULL,
    declared_by TEXT -- a Slack user id; NULL for the command line
);

-- Each holds for every answer about the tag whose window overlaps its own. The last one wins,
-- but nobody overrules a person's own word.
CREATE TABLE corrections (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    tag TEXT NOT NULL, -- or the words that were asked for, folded
    since REAL NOT NULL,
    until REAL NOT NULL,
    author INTEGER NOT NULL REFERENCES authors,
    attended INTEGER NOT NULL,
    own INTEGER NOT NULL
);
CREATE INDEX corrections_tag ON corrections (tag);
