-- More of the evidence behind a relation. From here on, `contrasted` counts people, not posts.

ALTER TABLE relations ADD COLUMN relevance REAL NOT NULL DEFAULT 0; -- the probability of any link
ALTER TABLE relations ADD COLUMN same_hours INTEGER NOT NULL DEFAULT 0;
ALTER TABLE relations ADD COLUMN aliased INTEGER NOT NULL DEFAULT 0; -- people who wrote "A (B)"
ALTER TABLE relations ADD COLUMN example INTEGER; -- a post that says "A vs B" or "A (B)"
ALTER TABLE relations ADD COLUMN teams INTEGER NOT NULL DEFAULT 0; -- both are used as a team's tag
ALTER TABLE relations ADD COLUMN fixture TEXT; -- a tag that names a match between the two
ALTER TABLE relations ADD COLUMN known TEXT; -- what the lexicon says of them
ALTER TABLE relations ADD COLUMN category_en TEXT NOT NULL DEFAULT ''; -- and in which section
ALTER TABLE relations ADD COLUMN category_ja TEXT NOT NULL DEFAULT '';
