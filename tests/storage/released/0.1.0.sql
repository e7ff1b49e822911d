-- A database that tagyose 0.1.0 (63f89bd, schema 0007) wrote from made-up posts, through its
-- commands and its server. Only the model's arrays are left out. Never edit or regenerate it.
BEGIN TRANSACTION;
CREATE TABLE "_sqlite_migrations" (
   "id" INTEGER PRIMARY KEY,
   "migration_set" TEXT,
   "name" TEXT,
   "applied_at" TEXT
);
INSERT INTO "_sqlite_migrations" VALUES(1,'tagyose','0001_posts','2027-01-04 15:28:30.234467+00:00');
INSERT INTO "_sqlite_migrations" VALUES(2,'tagyose','0002_models','2027-01-04 15:28:30.236175+00:00');
INSERT INTO "_sqlite_migrations" VALUES(3,'tagyose','0003_imports','2027-01-04 15:28:30.238153+00:00');
INSERT INTO "_sqlite_migrations" VALUES(4,'tagyose','0004_server','2027-01-04 15:28:30.240060+00:00');
INSERT INTO "_sqlite_migrations" VALUES(5,'tagyose','0005_relations','2027-01-04 15:28:30.243955+00:00');
INSERT INTO "_sqlite_migrations" VALUES(6,'tagyose','0006_curation','2027-01-04 15:28:30.246176+00:00');
INSERT INTO "_sqlite_migrations" VALUES(7,'tagyose','0007_events','2027-01-04 15:28:30.247665+00:00');
CREATE TABLE analyses (
    post INTEGER PRIMARY KEY REFERENCES posts ON DELETE CASCADE,
    stamp INTEGER NOT NULL, -- of the text, the analyser and the dictionary
    body TEXT NOT NULL,
    words TEXT NOT NULL
);
CREATE TABLE announcements (
    key TEXT PRIMARY KEY,
    channel TEXT NOT NULL,
    attempted_at REAL NOT NULL,
    done INTEGER NOT NULL DEFAULT 0
) WITHOUT ROWID;
INSERT INTO "announcements" VALUES('greeting C00000004','C00000004',1.79907651313235568998e+09,1);
INSERT INTO "announcements" VALUES('greeting C00000005','C00000005',1.79907651314036345479e+09,1);
CREATE TABLE authors (
    id INTEGER PRIMARY KEY,
    network TEXT NOT NULL,
    handle TEXT NOT NULL, -- exactly as imported, or a Slack user id
    name TEXT,
    opted_out INTEGER NOT NULL DEFAULT 0,
    erased_until REAL, -- posts up to this time were erased and are never stored again
    UNIQUE (network, handle)
);
INSERT INTO "authors" VALUES(1,'x','aoi',NULL,0,NULL);
INSERT INTO "authors" VALUES(2,'x','ben',NULL,0,NULL);
INSERT INTO "authors" VALUES(3,'x','chie',NULL,0,NULL);
INSERT INTO "authors" VALUES(4,'x','dan',NULL,0,NULL);
INSERT INTO "authors" VALUES(5,'x','emi',NULL,0,NULL);
INSERT INTO "authors" VALUES(6,'x','fay',NULL,0,NULL);
INSERT INTO "authors" VALUES(7,'x','gus',NULL,1,NULL);
INSERT INTO "authors" VALUES(8,'x','hal',NULL,1,1.79907651685831618312e+09);
INSERT INTO "authors" VALUES(9,'x','ivy',NULL,0,NULL);
INSERT INTO "authors" VALUES(10,'slack','U00000003',NULL,0,NULL);
INSERT INTO "authors" VALUES(11,'slack','U00000002',NULL,0,NULL);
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
INSERT INTO "channels" VALUES('C00000004','allotment','allotment','T0HOME',1,0,0,0);
INSERT INTO "channels" VALUES('C00000005','plans','plans','T0HOME',0,0,0,0);
CREATE TABLE cluster_history (
    cluster INTEGER NOT NULL,
    week TEXT NOT NULL, -- the date of its Monday
    tags TEXT NOT NULL, -- a JSON list of keys
    PRIMARY KEY (cluster, week)
) WITHOUT ROWID;
INSERT INTO "cluster_history" VALUES(1,'2024-05-06','["seedswap", "種交換"]');
INSERT INTO "cluster_history" VALUES(2,'2024-05-06','["compost"]');
INSERT INTO "cluster_history" VALUES(3,'2024-05-06','["allotment"]');
INSERT INTO "cluster_history" VALUES(4,'2024-05-06','["種交換"]');
INSERT INTO "cluster_history" VALUES(5,'2024-05-06','["doubledig"]');
INSERT INTO "cluster_history" VALUES(6,'2024-05-06','["nodig"]');
CREATE TABLE clusters (
    model INTEGER NOT NULL REFERENCES models ON DELETE CASCADE,
    tag TEXT NOT NULL,
    cluster INTEGER NOT NULL, -- within this model; `cluster_history` has the lasting numbers
    uses INTEGER NOT NULL,
    sound TEXT NOT NULL, -- the romanised reading
    PRIMARY KEY (model, tag)
);
INSERT INTO "clusters" VALUES(3,'seedswap',0,6,'sedswap');
INSERT INTO "clusters" VALUES(3,'compost',1,3,'conpost');
INSERT INTO "clusters" VALUES(3,'種交換',0,3,'tanekokan');
CREATE TABLE corrections (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    tag TEXT NOT NULL, -- or the words that were asked for, folded
    since REAL NOT NULL,
    until REAL NOT NULL,
    author INTEGER NOT NULL REFERENCES authors,
    attended INTEGER NOT NULL,
    own INTEGER NOT NULL
);
INSERT INTO "corrections" VALUES(1,'seedswap',1715421600.0,1715428800.0,9,1,0);
INSERT INTO "corrections" VALUES(2,'seedswap',1715421600.0,1715428800.0,6,0,0);
CREATE TABLE decisions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    action TEXT NOT NULL CHECK (action IN ('merge', 'rivals', 'link', 'split', 'prefer', 'hide')),
    tag TEXT NOT NULL,
    other TEXT,
    spelling TEXT, -- of a preferred tag
    decided_at REAL NOT NULL,
    decided_by TEXT, -- a Slack user id; NULL for the command line
    undone_at REAL,
    undone_by TEXT
);
INSERT INTO "decisions" VALUES(1,'merge','seedswap','種交換',NULL,1.79907651786955857277e+09,NULL,NULL,NULL);
INSERT INTO "decisions" VALUES(2,'rivals','nodig','doubledig',NULL,1.79907651843483042718e+09,NULL,NULL,NULL);
INSERT INTO "decisions" VALUES(3,'prefer','seedswap',NULL,'SeedSwap',1.79907651900511288646e+09,NULL,NULL,NULL);
INSERT INTO "decisions" VALUES(4,'hide','compost',NULL,NULL,1.79907651958544015889e+09,NULL,1.79907652017063045494e+09,NULL);
CREATE TABLE deletions (
    network TEXT NOT NULL,
    source_id TEXT NOT NULL,
    PRIMARY KEY (network, source_id)
) WITHOUT ROWID;
INSERT INTO "deletions" VALUES('slack','C00000004/1715248800.000000');
CREATE TABLE dictionary (
    word TEXT PRIMARY KEY,
    reading TEXT NOT NULL -- empty unless the operator gave one
) WITHOUT ROWID;
INSERT INTO "dictionary" VALUES('種交換','');
CREATE TABLE events (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    tags TEXT NOT NULL, -- a JSON list of keys
    since REAL NOT NULL,
    until REAL NOT NULL,
    declared_by TEXT -- a Slack user id; NULL for the command line
);
INSERT INTO "events" VALUES(1,'Spring swap','["seedswap"]',1715421600.0,1715428800.0,NULL);
CREATE TABLE followed (
    channel TEXT PRIMARY KEY,
    backfill_before REAL, -- older messages are still to be read; NULL once there are none
    glanced_at REAL NOT NULL,
    reviewed_at REAL NOT NULL
) WITHOUT ROWID;
INSERT INTO "followed" VALUES('C00000004',NULL,1.79907651316936755174e+09,1.79907651316936755174e+09);
INSERT INTO "followed" VALUES('C00000005',NULL,1.79907651318884325027e+09,1.79907651318884325027e+09);
CREATE TABLE imported (
    post INTEGER NOT NULL REFERENCES posts ON DELETE CASCADE,
    import INTEGER NOT NULL REFERENCES imports,
    PRIMARY KEY (post, import)
) WITHOUT ROWID;
INSERT INTO "imported" VALUES(1,1);
INSERT INTO "imported" VALUES(2,1);
INSERT INTO "imported" VALUES(3,1);
INSERT INTO "imported" VALUES(4,1);
INSERT INTO "imported" VALUES(5,1);
INSERT INTO "imported" VALUES(6,1);
INSERT INTO "imported" VALUES(7,1);
INSERT INTO "imported" VALUES(8,1);
INSERT INTO "imported" VALUES(9,1);
INSERT INTO "imported" VALUES(10,1);
INSERT INTO "imported" VALUES(11,1);
INSERT INTO "imported" VALUES(12,1);
INSERT INTO "imported" VALUES(1,2);
INSERT INTO "imported" VALUES(14,2);
INSERT INTO "imported" VALUES(15,2);
INSERT INTO "imported" VALUES(20,3);
CREATE TABLE imports (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    path TEXT NOT NULL,
    at REAL NOT NULL,
    finished INTEGER NOT NULL DEFAULT 0
);
INSERT INTO "imports" VALUES(1,'/srv/tagyose/first.jsonl',1.79907651026531100269e+09,1);
INSERT INTO "imports" VALUES(2,'/srv/tagyose/second.jsonl',1.79907651098873472218e+09,1);
INSERT INTO "imports" VALUES(3,'/srv/tagyose/inbox/feed.jsonl',1.79907651313286399844e+09,1);
CREATE TABLE model_parts (
    model INTEGER NOT NULL REFERENCES models ON DELETE CASCADE,
    name TEXT NOT NULL,
    piece INTEGER NOT NULL,
    data BLOB NOT NULL,
    PRIMARY KEY (model, name, piece)
);
CREATE TABLE models (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    format INTEGER NOT NULL,
    until REAL NOT NULL, -- "now" for this training: the newest post, if the store is an archive
    last_post INTEGER NOT NULL, -- posts with a higher id arrived after it
    posts INTEGER NOT NULL,
    tags INTEGER NOT NULL,
    trained_at REAL -- NULL until every part is written
);
INSERT INTO "models" VALUES(3,1,1715504401.0,20,16,6,1.79907652304990601536e+09);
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
INSERT INTO "posts" VALUES(1,'x','100',1,1715421900.0,'swapping tomato seeds in the hall #SeedSwap',NULL,NULL,NULL,0.0);
INSERT INTO "posts" VALUES(2,'x','101',2,1715422500.0,'got bean seeds at the swap table #SeedSwap',NULL,NULL,NULL,0.0);
INSERT INTO "posts" VALUES(3,'x','102',3,1715423100.0,'種の交換会で朝顔の種をもらった #SeedSwap #種交換',NULL,NULL,NULL,0.0);
INSERT INTO "posts" VALUES(4,'x','103',4,1715423700.0,'pumpkin seeds going fast at the swap #SeedSwap',NULL,NULL,NULL,0.0);
INSERT INTO "posts" VALUES(5,'x','104',5,1715424300.0,'the hall is full of seed packets #SeedSwap #種交換',NULL,NULL,NULL,0.0);
INSERT INTO "posts" VALUES(6,'x','105',6,1715424900.0,'traded my last tomato seeds #SeedSwap',NULL,NULL,NULL,0.0);
INSERT INTO "posts" VALUES(7,'x','110',1,1714554000.0,'朝顔の種を分けます #種交換',NULL,NULL,NULL,0.0);
INSERT INTO "posts" VALUES(8,'x','111',2,1714640400.0,'turning the compost heap #compost',NULL,NULL,NULL,0.0);
INSERT INTO "posts" VALUES(9,'x','112',3,1714726800.0,'worms love the compost heap #compost',NULL,NULL,NULL,0.0);
INSERT INTO "posts" VALUES(10,'x','113',4,1714813200.0,'no digging, just mulch #nodig',NULL,NULL,NULL,0.0);
INSERT INTO "posts" VALUES(11,'x','114',5,1714899600.0,'double digging the bed #doubledig',NULL,NULL,NULL,0.0);
INSERT INTO "posts" VALUES(12,'x','115',7,1714986000.0,'my sister sells compost #forsale',NULL,NULL,NULL,0.0);
INSERT INTO "posts" VALUES(14,'x','120',9,1715423400.0,'so many people in this hall',NULL,NULL,NULL,0.0);
INSERT INTO "posts" VALUES(15,'x','121',2,1715500800.0,'leaf mould for the heap #compost',NULL,NULL,NULL,0.0);
INSERT INTO "posts" VALUES(17,'slack','C00000004/1715245200.000000',11,1715245200.0,'when do we sow the peas?','C00000004',NULL,NULL,0.0);
INSERT INTO "posts" VALUES(18,'slack','C00000004/1715245500.000000',10,1715245500.0,'on Saturday','C00000004','1715245200.000000',NULL,1.7990765142324960232e+09);
INSERT INTO "posts" VALUES(19,'slack','C00000005/1715252400.000000',11,1715252400.0,'a surprise for Ken','C00000005',NULL,NULL,0.0);
INSERT INTO "posts" VALUES(20,'x','130',6,1715504400.0,'straw makes good mulch #nodig',NULL,NULL,NULL,0.0);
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
INSERT INTO "relations" VALUES(3,'seedswap','種交換','synonym',1.0,1,NULL,2,0,0,1.0,0,0);
CREATE TABLE state (
    key TEXT PRIMARY KEY,
    value TEXT NOT NULL -- JSON
) WITHOUT ROWID;
INSERT INTO "state" VALUES('channels ever joined','["C00000004", "C00000005"]');
INSERT INTO "state" VALUES('decisions.revision','"8be87ee21b9943dd86afc47c21e640b2"');
INSERT INTO "state" VALUES('dictionary.revision','"cfd58e1ba785439daedc76dee46bf0b6"');
INSERT INTO "state" VALUES('last event','1799076514.2504597');
INSERT INTO "state" VALUES('last weekly run','{"due": 1799053200.0, "covered": 1799020800.0}');
INSERT INTO "state" VALUES('slack workspace','"T0HOME"');
INSERT INTO "state" VALUES('training requested','1799076516.8690968');
INSERT INTO "state" VALUES('uninstalled','false');
CREATE TABLE threads (
    channel TEXT NOT NULL REFERENCES followed ON DELETE CASCADE,
    ts TEXT NOT NULL,
    replies INTEGER NOT NULL,
    latest_reply REAL NOT NULL,
    PRIMARY KEY (channel, ts)
) WITHOUT ROWID;
INSERT INTO "threads" VALUES('C00000004','1715245200.000000',1,1715245500.0);
CREATE TABLE troubles (
    job TEXT PRIMARY KEY,
    cause TEXT NOT NULL,
    attempts INTEGER NOT NULL,
    retry_at REAL NOT NULL
) WITHOUT ROWID;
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
INSERT INTO "uses" VALUES('allotment',1715245200.0,17,'posted','allotment',11,'C00000004','C00000004');
INSERT INTO "uses" VALUES('allotment',1715245500.0,18,'posted','allotment',10,'C00000004','C00000004');
INSERT INTO "uses" VALUES('compost',1714640400.0,8,'typed','compost',2,NULL,NULL);
INSERT INTO "uses" VALUES('compost',1714726800.0,9,'typed','compost',3,NULL,NULL);
INSERT INTO "uses" VALUES('compost',1715500800.0,15,'typed','compost',2,NULL,NULL);
INSERT INTO "uses" VALUES('doubledig',1714899600.0,11,'typed','doubledig',5,NULL,NULL);
INSERT INTO "uses" VALUES('forsale',1714986000.0,12,'typed','forsale',7,NULL,NULL);
INSERT INTO "uses" VALUES('nodig',1714813200.0,10,'typed','nodig',4,NULL,NULL);
INSERT INTO "uses" VALUES('nodig',1715504400.0,20,'typed','nodig',6,NULL,NULL);
INSERT INTO "uses" VALUES('plans',1715252400.0,19,'posted','plans',11,'C00000005','C00000005');
INSERT INTO "uses" VALUES('seedswap',1715421900.0,1,'typed','SeedSwap',1,NULL,NULL);
INSERT INTO "uses" VALUES('seedswap',1715422500.0,2,'typed','SeedSwap',2,NULL,NULL);
INSERT INTO "uses" VALUES('seedswap',1715423100.0,3,'typed','SeedSwap',3,NULL,NULL);
INSERT INTO "uses" VALUES('seedswap',1715423700.0,4,'typed','SeedSwap',4,NULL,NULL);
INSERT INTO "uses" VALUES('seedswap',1715424300.0,5,'typed','SeedSwap',5,NULL,NULL);
INSERT INTO "uses" VALUES('seedswap',1715424900.0,6,'typed','SeedSwap',6,NULL,NULL);
INSERT INTO "uses" VALUES('種交換',1714554000.0,7,'typed','種交換',1,NULL,NULL);
INSERT INTO "uses" VALUES('種交換',1715423100.0,3,'typed','種交換',3,NULL,NULL);
INSERT INTO "uses" VALUES('種交換',1715424300.0,5,'typed','種交換',5,NULL,NULL);
CREATE TABLE watched (
    path TEXT PRIMARY KEY,
    import INTEGER REFERENCES imports ON DELETE SET NULL,
    size INTEGER NOT NULL,
    modified REAL NOT NULL,
    checksum INTEGER NOT NULL, -- of those bytes, to tell a grown file from a replaced one
    line INTEGER NOT NULL, -- where to go on if it has only grown
    settled INTEGER NOT NULL -- 0 while its end may be half-written
) WITHOUT ROWID;
INSERT INTO "watched" VALUES('/srv/tagyose/inbox/feed.jsonl',3,121,1715504400.0,2162536165,1,1);
CREATE UNIQUE INDEX "idx__sqlite_migrations_migration_set_name"
    ON "_sqlite_migrations" ("migration_set", "name");
CREATE INDEX authors_handle ON authors (handle);
CREATE INDEX authors_opted_out ON authors (id) WHERE opted_out;
CREATE INDEX channels_hidden ON channels (id) WHERE NOT visible;
CREATE INDEX posts_ts ON posts (ts);
CREATE INDEX posts_edited ON posts (version) WHERE version > 0;
CREATE INDEX posts_author ON posts (author, ts);
CREATE INDEX posts_channel ON posts (channel, ts) WHERE channel IS NOT NULL;
CREATE INDEX uses_post ON uses (post);
CREATE INDEX uses_about ON uses (about) WHERE about IS NOT NULL;
CREATE VIEW current_model AS
SELECT * FROM models WHERE trained_at IS NOT NULL ORDER BY id DESC LIMIT 1;
CREATE INDEX imported_import ON imported (import);
CREATE INDEX authors_caseless ON authors (network, handle COLLATE NOCASE);
CREATE INDEX posts_thread ON posts (channel, thread, ts) WHERE thread IS NOT NULL;
CREATE INDEX clusters_sound ON clusters (model, sound);
CREATE INDEX relations_other ON relations (model, other);
CREATE INDEX decisions_tag ON decisions (tag);
CREATE INDEX corrections_tag ON corrections (tag);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('imports',3);
INSERT INTO "sqlite_sequence" VALUES('posts',20);
INSERT INTO "sqlite_sequence" VALUES('models',3);
INSERT INTO "sqlite_sequence" VALUES('decisions',4);
INSERT INTO "sqlite_sequence" VALUES('events',1);
INSERT INTO "sqlite_sequence" VALUES('corrections',2);
COMMIT;
