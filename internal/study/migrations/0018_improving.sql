-- Each time that the test tasks were used in a way that could steer a choice.
CREATE TABLE test_uses (
  id         INTEGER PRIMARY KEY,
  purpose    TEXT NOT NULL, -- study.TestPurpose
  subject    TEXT NOT NULL, -- what was looked at; the same look again is no further use
  judge      TEXT NOT NULL, -- the judge's name then
  identity   TEXT NOT NULL,
  result     TEXT NOT NULL, -- what was found, as JSON, or empty
  created_at INTEGER NOT NULL,
  UNIQUE (purpose, subject)
) STRICT;

-- The answers of a model that was asked to rewrite a prompt.
CREATE TABLE rewrites (
  request    TEXT PRIMARY KEY, -- a hash of the writer and of all that it was sent
  call       TEXT NOT NULL,    -- verdict.Attempt as JSON
  created_at INTEGER NOT NULL
) STRICT;

-- The runs that each of those requests holds. It goes when one of them does.
CREATE TABLE rewrite_runs (
  request TEXT NOT NULL REFERENCES rewrites ON DELETE CASCADE,
  run     INTEGER NOT NULL REFERENCES runs,
  PRIMARY KEY (request, run)
) STRICT, WITHOUT ROWID;

-- The prompts that were chosen on some tasks, by which an edited copy of one is recognised.
CREATE TABLE tuned_prompts (
  prompt   TEXT PRIMARY KEY, -- the subject of its fit
  text     TEXT NOT NULL,
  original TEXT NOT NULL     -- the prompt that it was made from
) STRICT;
