-- Tags that are followed on social networks, and how far each has been collected.

-- A server that the operator has named. It is contacted only while a tag is followed on it.
CREATE TABLE follow_sources (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    network TEXT NOT NULL,
    url TEXT NOT NULL UNIQUE, -- empty for Bluesky, whose addresses are settings
    last_post REAL, -- the time of the newest post that it gave
    collected_at REAL, -- when a pass last succeeded
    unreadable INTEGER NOT NULL DEFAULT 0, -- posts that the last pass could not read
    failure TEXT, -- JSON: the key and the fields of a message; NULL once a pass succeeds
    failing_since REAL
);

CREATE TABLE follow_tags (
    source INTEGER NOT NULL REFERENCES follow_sources ON DELETE CASCADE,
    tag TEXT NOT NULL, -- the key
    spelling TEXT NOT NULL,
    since REAL NOT NULL,
    untagged INTEGER NOT NULL, -- also collect the other posts of those who use it
    PRIMARY KEY (source, tag)
) WITHOUT ROWID;

-- A row changes in the transaction that stores the posts which it has passed.
CREATE TABLE follow_cursors (
    source INTEGER NOT NULL REFERENCES follow_sources ON DELETE CASCADE,
    feed TEXT NOT NULL, -- '#' and a tag's key, or '@' and the server's id for an author
    cursor TEXT NOT NULL, -- JSON
    PRIMARY KEY (source, feed)
) WITHOUT ROWID;

-- A server's copy of a post, by which to ask it about edits and deletion. With neither `post`
-- nor `withheld`, the copy was unreadable and will be asked for again.
CREATE TABLE follow_copies (
    source INTEGER NOT NULL REFERENCES follow_sources ON DELETE CASCADE,
    id TEXT NOT NULL, -- the server's own
    post INTEGER REFERENCES posts ON DELETE CASCADE,
    withheld TEXT, -- a hash of the URI of a post that no other server may bring either
    account TEXT, -- the server's id for the author
    allows_untagged INTEGER NOT NULL, -- the author does, as far as the network shows
    tag TEXT, -- the followed tag for which it was collected; NULL for an untagged post
    feed TEXT, -- the last one that listed it
    ts REAL NOT NULL, -- the post's time, or if there is no post the row's
    check_at REAL,
    PRIMARY KEY (source, id)
) WITHOUT ROWID;
CREATE INDEX follow_copies_post ON follow_copies (post) WHERE post IS NOT NULL;
CREATE INDEX follow_copies_withheld ON follow_copies (withheld) WHERE withheld IS NOT NULL;
CREATE INDEX follow_copies_account ON follow_copies (source, account);
CREATE INDEX follow_copies_feed ON follow_copies (source, feed, id);
CREATE INDEX follow_copies_due ON follow_copies (source, check_at);
CREATE INDEX follow_copies_postless ON follow_copies (ts) WHERE post IS NULL;
