-- A channel's purpose and topic, by which it can be suggested before it has many posts.

ALTER TABLE channels ADD COLUMN description TEXT NOT NULL DEFAULT '';
