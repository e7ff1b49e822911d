-- Posts and who wrote them where. Times are seconds since the epoch.

CREATE TABLE state (
    key TEXT PRIMARY KEY,
    value TEXT NOT NULL -- JSON
) WITHOUT ROWID;

CREATE TABLE authors (
    id INTEGER PRIMARY KEY,
    network TEXT NOT NULL,
    handle TEXT NOT NULL, -- exactly as imported, or a Slack user id
    name TEXT,
    opted_out INTEGER NOT NULL DEFAULT 0,
    erased_until REAL, -- posts up to this time were erased and are never stored again
    UNIQUE (network, handle)
);
CREATE INDEX authors_handle ON authors (handle);
CREATE INDEX authors_opted_out ON authors (id) WHERE opted_out;

CREATE TABLE channels (
    id TEXT PRIMARY KEY, -- Slack's id, or '#' and the tag for a channel known only by name
    name TEXT NOT NULL,
    tag TEXT NOT NULL, -- the key of the name
    team TEXT,
    visible INTEGER NOT NULL DEFAULT 1, -- 0 once private, deleted or left by the bot
    archived INTEGER NOT NULL DEFAULT 0,
    general INTEGER NOT NULL DEFAULT 0,
    monologue INTEGER NOT NULL DEFAULT 0 -- one person writes nearly everything
);
CREATE INDEX channels_hidden ON channels (id) WHERE NOT visible;

CREATE TABLE posts (
    id INTEGER PRIMARY KEY AUTOINCREMENT, -- never reused, so "newer than the model" is a range
    network TEXT NOT NULL,
    source_id TEXT NOT NULL, -- 'channel/ts' on Slack
    author INTEGER NOT NULL REFERENCES authors,
    ts REAL NOT NULL,
    text TEXT NOT NULL,
    channel TEXT REFERENCES channels,
    thread TEXT,
    url TEXT,
    version REAL NOT NULL DEFAULT 0, -- when it was last edited
    UNIQUE (network, source_id)
);
CREATE INDEX posts_ts ON posts (ts);
CREATE INDEX posts_edited ON posts (version) WHERE version > 0;
CREATE INDEX posts_author ON posts (author, ts);
CREATE INDEX posts_channel ON posts (channel, ts) WHERE channel IS NOT NULL;

-- One row for each way in which a post uses a tag. It repeats the post's time, author and
-- channel, so that a question about a tag reads one range of this table and nothing else.
CREATE TABLE uses (
    tag TEXT NOT NULL, -- the key; the channel's id for a link to a channel not yet known
    ts REAL NOT NULL,
    post INTEGER NOT NULL REFERENCES posts ON DELETE CASCADE,
    origin TEXT NOT NULL CHECK (origin IN ('typed', 'linked', 'posted')),
    spelling TEXT NOT NULL,
    author INTEGER NOT NULL,
    channel TEXT,
    about TEXT, -- the id of the channel that the tag names, if it names one
    PRIMARY KEY (tag, ts, post, origin)
) WITHOUT ROWID;
CREATE INDEX uses_post ON uses (post);
CREATE INDEX uses_about ON uses (about) WHERE about IS NOT NULL;

-- A deleted post stays deleted when a late event or an older export brings it back.
CREATE TABLE deletions (
    network TEXT NOT NULL,
    source_id TEXT NOT NULL,
    PRIMARY KEY (network, source_id)
) WITHOUT ROWID;

-- A cache, filled when a job first needs a post's words.
CREATE TABLE analyses (
    post INTEGER PRIMARY KEY REFERENCES posts ON DELETE CASCADE,
    stamp INTEGER NOT NULL, -- of the text, the analyser and the dictionary
    body TEXT NOT NULL,
    words TEXT NOT NULL
);
