-- What tells a story from chatter, and the indexes by which conversations are read.

ALTER TABLE posts ADD COLUMN reactions INTEGER NOT NULL DEFAULT 0; -- how many, and never whose
ALTER TABLE posts ADD COLUMN link_titles TEXT NOT NULL DEFAULT ''; -- of link cards, one a line

CREATE INDEX posts_replies ON posts (ts, thread) WHERE thread IS NOT NULL;
CREATE INDEX posts_reactions ON posts (ts, reactions) WHERE reactions > 0;
