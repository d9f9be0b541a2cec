-- Runs on SQLite and PostgreSQL. A released migration never changes.

-- Each signature has a group of its own, also while that is merged. merged_into is the group that it
-- was merged into, which may be merged too. merged_at is NULL if it only split off inside a merge.
-- heir_id took most reports of an emptied group. successor_id is the listed group for both kinds.
ALTER TABLE crash_groups ADD COLUMN merged_into TEXT;
ALTER TABLE crash_groups ADD COLUMN merged_at BIGINT;
ALTER TABLE crash_groups ADD COLUMN heir_id TEXT;

-- When the group was made for reports of another. NULL if a new crash made it.
ALTER TABLE crash_groups ADD COLUMN derived_at BIGINT;

-- Format 1 gave the signatures of a merged group to its successor, and kept no time of the merge.
UPDATE crash_groups SET merged_into = successor_id, merged_at = 0 WHERE id IN (
  SELECT MAX(g.id) FROM crash_groups g
  JOIN group_signatures s
    ON s.app = g.app AND s.kind = g.kind AND s.signature = g.signature AND s.group_id = g.successor_id
  JOIN crash_groups target ON target.id = g.successor_id
  WHERE target.signature <> g.signature OR target.kind <> g.kind
  GROUP BY g.app, g.kind, g.signature);
UPDATE crash_groups SET heir_id = successor_id WHERE merged_into IS NULL;
UPDATE group_signatures SET group_id = g.id FROM crash_groups g
WHERE g.merged_into IS NOT NULL AND g.app = group_signatures.app AND g.kind = group_signatures.kind
  AND g.signature = group_signatures.signature;

-- How many reports have left a group for another. to_id is empty for those that were deleted.
CREATE TABLE group_moves (
  from_id TEXT NOT NULL,
  to_id TEXT NOT NULL,
  count BIGINT NOT NULL,
  PRIMARY KEY (from_id, to_id)
);

-- The arrival of the earliest report that has expired, so that retention keeps first sightings.
ALTER TABLE crash_groups ADD COLUMN first_expired BIGINT;
ALTER TABLE group_facets ADD COLUMN first_expired BIGINT;
UPDATE crash_groups SET first_expired = first_seen WHERE successor_id IS NULL AND first_seen <
  COALESCE((SELECT MIN(received_at) FROM reports WHERE group_id = crash_groups.id), first_seen + 1);
UPDATE crash_groups SET last_seen =
  COALESCE((SELECT MAX(received_at) FROM reports WHERE group_id = crash_groups.id), last_seen);

-- What a search finds in a report: the names on its stack, in lower case.
CREATE TABLE stacks (id TEXT PRIMARY KEY, words TEXT NOT NULL);

-- Decoded reports that no filter but a tag tells apart. own_group_id is that of their signature.
CREATE TABLE cohorts (
  id TEXT PRIMARY KEY,
  app TEXT NOT NULL,
  group_id TEXT NOT NULL,
  own_group_id TEXT NOT NULL,
  stack_id TEXT NOT NULL,
  app_version TEXT,
  jdk TEXT,
  system TEXT,
  call_site TEXT,
  cause TEXT,
  count BIGINT NOT NULL
);

ALTER TABLE reports ADD COLUMN cohort_id TEXT;
UPDATE reports SET cohort_id = peers.first_id FROM (
  SELECT id, MIN(id) OVER (
    PARTITION BY group_id, signature, headline, app_version, jdk, system, call_site, cause) AS first_id
  FROM reports WHERE group_id IS NOT NULL) peers
WHERE peers.id = reports.id;
CREATE INDEX reports_cohort ON reports (cohort_id, id) WHERE cohort_id IS NOT NULL;

INSERT INTO stacks SELECT id, LOWER(signature || ' ' || headline || ' ' || COALESCE(call_site, ''))
FROM reports WHERE id = cohort_id;
INSERT INTO cohorts
SELECT r.id, r.app, r.group_id,
  COALESCE((SELECT MIN(id) FROM crash_groups WHERE successor_id = r.group_id
    AND merged_into IS NOT NULL AND signature = r.signature), r.group_id),
  r.id, r.app_version, r.jdk, r.system, r.call_site, r.cause,
  (SELECT COUNT(*) FROM reports WHERE cohort_id = r.id)
FROM reports r WHERE r.id = r.cohort_id;

CREATE INDEX cohorts_group ON cohorts (group_id);
CREATE INDEX cohorts_own_group ON cohorts (own_group_id);
CREATE INDEX cohorts_stack ON cohorts (stack_id);
CREATE INDEX cohorts_version ON cohorts (app_version, group_id, count);
CREATE INDEX cohorts_jdk ON cohorts (jdk, group_id, count);
CREATE INDEX cohorts_system ON cohorts (system, group_id, count);

-- A merged group remembers the versions that it had seen, for when the merge is undone.
INSERT INTO group_facets (group_id, facet, value, count)
SELECT DISTINCT own_group_id, 'VERSION', app_version, 0 FROM cohorts
WHERE own_group_id <> group_id AND app_version IS NOT NULL;

-- A tag is KEY=VALUE.
CREATE TABLE report_tags (
  report_id TEXT NOT NULL REFERENCES reports (id) ON DELETE CASCADE,
  tag TEXT NOT NULL,
  PRIMARY KEY (report_id, tag)
);
CREATE INDEX report_tags_tag ON report_tags (tag, report_id);

CREATE TABLE cohort_tags (
  cohort_id TEXT NOT NULL,
  tag TEXT NOT NULL,
  count BIGINT NOT NULL,
  PRIMARY KEY (cohort_id, tag)
);
CREATE INDEX cohort_tags_tag ON cohort_tags (tag, cohort_id, count);

-- For a log from the pages: the sameness that it would have if a client had scrubbed and sent it.
ALTER TABLE reports ADD COLUMN scrubbed_sameness TEXT;
CREATE INDEX reports_scrubbed ON reports (app, scrubbed_sameness) WHERE scrubbed_sameness IS NOT NULL;

-- The order of a list of groups when its first page was read: their ids, with spaces between.
CREATE TABLE listings (id TEXT PRIMARY KEY, made_at BIGINT NOT NULL, group_ids TEXT NOT NULL);
CREATE INDEX listings_made ON listings (made_at);
