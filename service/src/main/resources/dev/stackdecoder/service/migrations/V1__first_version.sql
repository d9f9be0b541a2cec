-- Runs on SQLite and PostgreSQL. Times are milliseconds since 1970. A released migration never changes.

CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);

CREATE TABLE sessions (digest TEXT PRIMARY KEY, expires_at BIGINT NOT NULL);

-- A row is also the lock for the groups of its application.
CREATE TABLE apps (name TEXT PRIMARY KEY);

-- The scrubbed log is in the blob store. Ids sort by time of arrival.
CREATE TABLE reports (
  id TEXT PRIMARY KEY,
  app TEXT NOT NULL,
  app_version TEXT,
  sameness TEXT NOT NULL,
  received_at BIGINT NOT NULL,
  log_key TEXT,
  state TEXT NOT NULL,
  failure TEXT,
  group_id TEXT,
  signature TEXT,
  headline TEXT,
  call_site TEXT,
  jdk TEXT,
  system TEXT,
  wait_id TEXT
);
CREATE UNIQUE INDEX reports_sameness ON reports (app, sameness);
CREATE INDEX reports_app ON reports (app, id);
CREATE INDEX reports_state ON reports (state, id);
CREATE INDEX reports_group ON reports (group_id, id) WHERE group_id IS NOT NULL;
CREATE INDEX reports_wait ON reports (wait_id, id) WHERE wait_id IS NOT NULL;

CREATE TABLE report_contexts (
  report_id TEXT PRIMARY KEY REFERENCES reports (id) ON DELETE CASCADE,
  json TEXT NOT NULL
);

CREATE TABLE report_results (
  report_id TEXT PRIMARY KEY REFERENCES reports (id) ON DELETE CASCADE,
  json TEXT NOT NULL
);

-- While a job has a lease, due_at is when that lapses. stale is 1 if symbols came meanwhile.
CREATE TABLE jobs (
  report_id TEXT PRIMARY KEY REFERENCES reports (id) ON DELETE CASCADE,
  priority INTEGER NOT NULL,
  due_at BIGINT NOT NULL,
  lease TEXT,
  attempts INTEGER NOT NULL DEFAULT 0,
  stale INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX jobs_order ON jobs (priority, due_at);
CREATE INDEX jobs_leased ON jobs (lease) WHERE lease IS NOT NULL;

CREATE TABLE crash_groups (
  id TEXT PRIMARY KEY,
  app TEXT NOT NULL,
  kind TEXT NOT NULL,
  signature TEXT NOT NULL,
  headline TEXT NOT NULL,
  status TEXT NOT NULL,
  status_at BIGINT NOT NULL,
  reopened_at BIGINT,
  count BIGINT NOT NULL,
  first_seen BIGINT NOT NULL,
  last_seen BIGINT NOT NULL,
  successor_id TEXT
);
CREATE INDEX groups_successor ON crash_groups (successor_id) WHERE successor_id IS NOT NULL;

-- A merged group has several.
CREATE TABLE group_signatures (
  app TEXT NOT NULL,
  kind TEXT NOT NULL,
  signature TEXT NOT NULL,
  group_id TEXT NOT NULL REFERENCES crash_groups (id),
  PRIMARY KEY (app, kind, signature)
);
CREATE INDEX signatures_group ON group_signatures (group_id);

-- Counts by version, JDK, system, call site and day. A version stays at 0, as one that was seen.
CREATE TABLE group_facets (
  group_id TEXT NOT NULL REFERENCES crash_groups (id),
  facet TEXT NOT NULL,
  value TEXT NOT NULL,
  count BIGINT NOT NULL,
  PRIMARY KEY (group_id, facet, value)
);
CREATE INDEX facets_value ON group_facets (facet, value);

-- An archive without classes has no blob: its members are stored on their own.
CREATE TABLE symbol_files (
  sha256 TEXT PRIMARY KEY,
  blob_key TEXT,
  name TEXT NOT NULL,
  size BIGINT NOT NULL,
  format TEXT NOT NULL,
  architecture TEXT,
  identity TEXT,
  has_code INTEGER NOT NULL,
  has_symbols INTEGER NOT NULL,
  has_lines INTEGER NOT NULL,
  uploaded_at BIGINT NOT NULL
);
CREATE INDEX symbols_uploaded ON symbol_files (uploaded_at);

-- announced is 0 until the reports that wait for the key have been queued.
CREATE TABLE symbol_keys (
  lookup TEXT NOT NULL,
  sha256 TEXT NOT NULL REFERENCES symbol_files (sha256),
  announced INTEGER NOT NULL DEFAULT 0,
  PRIMARY KEY (lookup, sha256)
);
CREATE INDEX symbol_keys_file ON symbol_keys (sha256);
CREATE INDEX symbol_keys_new ON symbol_keys (lookup) WHERE announced = 0;

-- Reports that lack the same files share a wait_id.
CREATE TABLE wait_keys (
  wait_id TEXT NOT NULL,
  lookup TEXT NOT NULL,
  recent_only INTEGER NOT NULL,
  PRIMARY KEY (wait_id, lookup)
);
CREATE INDEX wait_keys_lookup ON wait_keys (lookup);

CREATE TABLE wait_modules (
  wait_id TEXT NOT NULL,
  module TEXT NOT NULL,
  identity TEXT NOT NULL,
  lacks TEXT NOT NULL,
  advice TEXT NOT NULL,
  PRIMARY KEY (wait_id, module, identity)
);

CREATE TABLE notifications (
  id TEXT PRIMARY KEY,
  event TEXT NOT NULL,
  group_id TEXT NOT NULL,
  report_id TEXT NOT NULL,
  due_at BIGINT NOT NULL,
  attempts INTEGER NOT NULL DEFAULT 0
);

-- Blobs of deleted reports that are still to be removed.
CREATE TABLE garbage (blob_key TEXT PRIMARY KEY);
