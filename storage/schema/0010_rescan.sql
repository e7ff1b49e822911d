-- How far the slow rescan of each channel's old history has come.
ALTER TABLE followed ADD COLUMN rescan_before REAL; -- NULL between one rescan and the next
ALTER TABLE followed ADD COLUMN rescanned_at REAL NOT NULL DEFAULT 0; -- when it last read a page
