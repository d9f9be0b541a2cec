-- Runs on SQLite and PostgreSQL. A released migration never changes.

-- Format 1 added an application only when one of its reports had been decoded.
INSERT INTO apps SELECT DISTINCT app FROM reports WHERE state = 'pending' ON CONFLICT DO NOTHING;

-- One row. bytes is the sum of reports.size and of the sizes of the symbol files that have a blob.
-- symbol_deletions tells each node when to forget the files that it has open.
CREATE TABLE storage_use (bytes BIGINT NOT NULL, symbol_deletions BIGINT NOT NULL);
INSERT INTO storage_use SELECT COALESCE(SUM(size), 0), 0 FROM symbol_files WHERE blob_key IS NOT NULL;

-- NULL for a report of format 1, until its log has been measured in the blob store.
ALTER TABLE reports ADD COLUMN size BIGINT;
CREATE INDEX reports_unmeasured ON reports (id) WHERE size IS NULL;

-- Reports with one fingerprint fare alike with a new symbol file. NULL if decoded in format 1.
ALTER TABLE reports ADD COLUMN fingerprint TEXT;

-- NULL for a file of format 1, until a node takes its own start for the last use.
ALTER TABLE symbol_files ADD COLUMN used_at BIGINT;
CREATE INDEX symbols_used ON symbol_files (used_at);
