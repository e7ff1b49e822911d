-- Channels that an export showed not to be public. They stay hidden when an older export, in which
-- they still are, is imported afterwards. A channel need not be stored to have a row here.
CREATE TABLE closed_channels (
    id TEXT PRIMARY KEY,
    as_of REAL NOT NULL, -- only an export with a newer message can list it as public again
    private INTEGER NOT NULL -- 1 if the export listed it as private, 0 if it only lacked it
) WITHOUT ROWID;
