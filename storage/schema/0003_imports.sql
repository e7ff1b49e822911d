-- Which import brought which posts, so that one can be undone.

CREATE TABLE imports (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    path TEXT NOT NULL,
    at REAL NOT NULL,
    finished INTEGER NOT NULL DEFAULT 0
);

-- A post goes when the last import that holds it is undone. One that was collected from Slack
-- has no row here, and stays.
CREATE TABLE imported (
    post INTEGER NOT NULL REFERENCES posts ON DELETE CASCADE,
    import INTEGER NOT NULL REFERENCES imports,
    PRIMARY KEY (post, import)
) WITHOUT ROWID;
CREATE INDEX imported_import ON imported (import);

-- How far each file of the watched folder has been read.
CREATE TABLE watched (
    path TEXT PRIMARY KEY,
    import INTEGER REFERENCES imports ON DELETE SET NULL,
    size INTEGER NOT NULL,
    modified REAL NOT NULL,
    checksum INTEGER NOT NULL, -- of those bytes, to tell a grown file from a replaced one
    line INTEGER NOT NULL, -- where to go on if it has only grown
    settled INTEGER NOT NULL -- 0 while its end may be half-written
) WITHOUT ROWID;

CREATE INDEX authors_caseless ON authors (network, handle COLLATE NOCASE);
