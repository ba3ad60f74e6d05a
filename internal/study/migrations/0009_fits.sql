-- The tasks on which a threshold, a panel's members or a prompt were chosen.
CREATE TABLE fits (
    kind       TEXT NOT NULL,
    subject    TEXT NOT NULL, -- a judge's identity, or a panel's name
    split      TEXT NOT NULL, -- a half of the split, or empty
    tasks      TEXT NOT NULL, -- a JSON array of further tasks, or empty
    created_at INTEGER NOT NULL,
    PRIMARY KEY (kind, subject)
) STRICT;

INSERT INTO fits SELECT 'threshold', identity, 'calibration', '', created_at FROM thresholds;
INSERT INTO fits SELECT 'panel', name, 'calibration', '', created_at FROM panels WHERE searched;

ALTER TABLE panels DROP COLUMN searched;
