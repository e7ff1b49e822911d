-- What the server must remember to carry on after a restart.

-- The channels that the bot is in, and how far their history has been read.
CREATE TABLE followed (
    channel TEXT PRIMARY KEY,
    backfill_before REAL, -- older messages are still to be read; NULL once there are none
    glanced_at REAL NOT NULL,
    reviewed_at REAL NOT NULL
) WITHOUT ROWID;

-- Each thread as Slack summed it up when it was last read whole.
CREATE TABLE threads (
    channel TEXT NOT NULL REFERENCES followed ON DELETE CASCADE,
    ts TEXT NOT NULL,
    replies INTEGER NOT NULL,
    latest_reply REAL NOT NULL,
    PRIMARY KEY (channel, ts)
) WITHOUT ROWID;
CREATE INDEX posts_thread ON posts (channel, thread, ts) WHERE thread IS NOT NULL;

-- Messages that the bot posts only once. The row is written before the message is sent.
CREATE TABLE announcements (
    key TEXT PRIMARY KEY,
    channel TEXT NOT NULL,
    attempted_at REAL NOT NULL,
    done INTEGER NOT NULL DEFAULT 0
) WITHOUT ROWID;

-- Background jobs whose last attempt failed.
CREATE TABLE troubles (
    job TEXT PRIMARY KEY,
    cause TEXT NOT NULL,
    attempts INTEGER NOT NULL,
    retry_at REAL NOT NULL
) WITHOUT ROWID;
