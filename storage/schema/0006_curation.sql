-- What curators decided, and the lasting identities of clusters. Neither can be rebuilt.
-- The dictionary can: every training writes it afresh.

-- This is also the log: undoing a decision marks its row and keeps it.
CREATE TABLE decisions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    action TEXT NOT NULL CHECK (action IN ('merge', 'rivals', 'link', 'split', 'prefer', 'hide')),
    tag TEXT NOT NULL,
    other TEXT,
    spelling TEXT, -- of a preferred tag
    decided_at REAL NOT NULL,
    decided_by TEXT, -- a Slack user id; NULL for the command line
    undone_at REAL,
    undone_by TEXT
);
CREATE INDEX decisions_tag ON decisions (tag);

-- A row for each week in which a cluster's tags changed.
CREATE TABLE cluster_history (
    cluster INTEGER NOT NULL,
    week TEXT NOT NULL, -- the date of its Monday
    tags TEXT NOT NULL, -- a JSON list of keys
    PRIMARY KEY (cluster, week)
) WITHOUT ROWID;

-- The words that the analyser keeps whole.
CREATE TABLE dictionary (
    word TEXT PRIMARY KEY,
    reading TEXT NOT NULL -- empty unless the operator gave one
) WITHOUT ROWID;
