-- A model's clusters and relations, as it learned them. Curators' decisions apply on top.
-- To query the model that answers, add `WHERE model = (SELECT id FROM current_model)`.

CREATE TABLE clusters (
    model INTEGER NOT NULL REFERENCES models ON DELETE CASCADE,
    tag TEXT NOT NULL,
    cluster INTEGER NOT NULL, -- within this model; `cluster_history` has the lasting numbers
    uses INTEGER NOT NULL,
    sound TEXT NOT NULL, -- the romanised reading
    PRIMARY KEY (model, tag)
);
CREATE INDEX clusters_sound ON clusters (model, sound);

-- Each pair once, the more used tag first. A pair that is missing is unrelated.
CREATE TABLE relations (
    model INTEGER NOT NULL REFERENCES models ON DELETE CASCADE,
    tag TEXT NOT NULL,
    other TEXT NOT NULL,
    relation TEXT NOT NULL CHECK (relation IN ('synonym', 'conflict', 'relevant')),
    confidence REAL NOT NULL,
    firm INTEGER NOT NULL, -- only firm synonyms and rivals bear on other answers
    name TEXT, -- how the names are alike
    together INTEGER NOT NULL, -- posts with both tags
    named INTEGER NOT NULL, -- posts of one that spell out the other
    contrasted INTEGER NOT NULL, -- posts that set one against the other
    shared_authors REAL, -- of the smaller tag's authors
    same_subject INTEGER NOT NULL,
    same_company INTEGER NOT NULL,
    PRIMARY KEY (model, tag, other)
);
CREATE INDEX relations_other ON relations (model, other);
