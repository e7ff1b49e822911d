-- What it takes to keep a posted digest true. No quoted text is stored but in `posts`.

CREATE TABLE posted_digests (
    key TEXT PRIMARY KEY, -- as in `announcements`
    channel TEXT NOT NULL,
    since REAL NOT NULL,
    until REAL NOT NULL,
    language TEXT NOT NULL,
    made_narrowed INTEGER NOT NULL, -- 1 if it drew on no other channel than its own
    narrowed INTEGER NOT NULL, -- 1 while guests or external people can read the channel
    outline TEXT NOT NULL, -- JSON: the digest with a checksum in place of each quote
    quoted TEXT NOT NULL, -- JSON: the ids of the posts that it quotes or links to
    shown TEXT NOT NULL, -- a hash of what the message says now
    chart TEXT, -- the id of the uploaded file
    ts TEXT, -- of the message; NULL if Slack's reply was lost
    audience_checked_at REAL NOT NULL
);

-- No digest tells a conversation that has one of these posts.
CREATE TABLE dropped_stories (
    post INTEGER PRIMARY KEY REFERENCES posts ON DELETE CASCADE
);
