-- Other names of an author: a Bluesky DID, and handles that they took after the stored one.
CREATE TABLE author_aliases (
    alias TEXT NOT NULL COLLATE NOCASE,
    author INTEGER NOT NULL REFERENCES authors ON DELETE CASCADE,
    PRIMARY KEY (alias, author)
) WITHOUT ROWID;
CREATE INDEX author_aliases_author ON author_aliases (author);

-- A Bluesky post's id is at://DID/collection/key.
INSERT OR IGNORE INTO author_aliases (alias, author)
SELECT substr(source_id, 6, instr(substr(source_id, 6), '/') - 1), author FROM posts
WHERE network = 'bluesky' AND source_id LIKE 'at://did:%/%';

-- The import that holds a table's unfinished last row. It is undone if the file grows.
ALTER TABLE watched ADD COLUMN last_row_import INTEGER REFERENCES imports ON DELETE SET NULL;
-- 1 once the file has been seen to end in a line break: its writer ends every row with one.
ALTER TABLE watched ADD COLUMN ends_rows INTEGER NOT NULL DEFAULT 0;
-- `line` now never points into a row. Where it may, the file is read again from its start.
UPDATE watched SET line = 0 WHERE NOT settled;
