-- What training derives from the posts. It can always be rebuilt.

CREATE TABLE models (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    format INTEGER NOT NULL,
    until REAL NOT NULL, -- "now" for this training: the newest post, if the store is an archive
    last_post INTEGER NOT NULL, -- posts with a higher id arrived after it
    posts INTEGER NOT NULL,
    tags INTEGER NOT NULL,
    trained_at REAL -- NULL until every part is written
);

-- The model that answers: the newest one that was finished.
CREATE VIEW current_model AS
SELECT * FROM models WHERE trained_at IS NOT NULL ORDER BY id DESC LIMIT 1;

-- Arrays in NumPy's .npz format, cut into pieces so that no write holds the lock for long.
CREATE TABLE model_parts (
    model INTEGER NOT NULL REFERENCES models ON DELETE CASCADE,
    name TEXT NOT NULL,
    piece INTEGER NOT NULL,
    data BLOB NOT NULL,
    PRIMARY KEY (model, name, piece)
);
