-- When each person was opted out. What they wrote or edited then is never stored, even after
-- they opt in again.
CREATE TABLE opt_out_periods (
    author INTEGER NOT NULL REFERENCES authors,
    since REAL NOT NULL, -- exclusive
    until REAL -- NULL while it lasts
);
CREATE INDEX opt_out_periods_author ON opt_out_periods (author);

-- Earlier opt-outs have no time, but each began after its author's newest stored post.
INSERT INTO opt_out_periods (author, since)
SELECT id, coalesce((SELECT max(ts) FROM posts WHERE author = authors.id), erased_until, 0)
FROM authors WHERE opted_out;

-- A display name goes with its owner's last post, whatever removes that.
CREATE TRIGGER forget_name AFTER DELETE ON posts
WHEN NOT EXISTS (SELECT 1 FROM posts WHERE author = old.author)
BEGIN
    UPDATE authors SET name = NULL WHERE id = old.author;
END;
UPDATE authors SET name = NULL WHERE NOT EXISTS (SELECT 1 FROM posts WHERE author = authors.id);
DELETE FROM dictionary WHERE NOT EXISTS (SELECT 1 FROM posts);

-- As for new posts: no empty tag or one with a NUL, and at most 10,000 analysed characters.
DELETE FROM uses WHERE tag = '' OR instr(CAST(tag AS BLOB), x'00');
DELETE FROM analyses WHERE length(body) > 10000;
