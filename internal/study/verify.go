package study

import (
	"cmp"
	"context"
	"errors"
	"fmt"
)

// Verify checks the database, and that the blob of every run, screenshot, file,
// prompt, reply and log is there and whole. It returns the first fault.
func (s *Study) Verify(ctx context.Context) error {
	return s.View(ctx, func(tx *Tx) error {
		var finding string
		if _, err := tx.one(`PRAGMA quick_check(1)`, nil, []any{&finding}); err != nil {
			return err
		}
		if finding != "ok" {
			return fmt.Errorf("%s is damaged: %s", databasePath(s.Dir), finding)
		}
		if err := tx.verifyRuns(); err != nil {
			return err
		}
		return tx.verifyCalls()
	})
}

// ErrTextsLost marks a study in which only prompts, replies or logs are damaged.
// No figure depends on those.
var ErrTextsLost = errors.New("prompts, replies and logs cannot be read")

func (tx *Tx) verifyCalls() error {
	var hash string
	var first error
	lost, all := 0, 0
	err := tx.each(callBlobs, nil, []any{&hash}, func() error {
		all++
		if _, err := tx.Blobs().Get(hash); err != nil {
			lost++
			first = cmp.Or(first, err)
		}
		return nil
	})
	if err != nil || lost == 0 {
		return err
	}
	return fmt.Errorf("%d of %d %w (%w)", lost, all, ErrTextsLost, first)
}

// callBlobs finds what every call to a judge, a reviewer, a reader or a writer left behind.
const callBlobs = `WITH
	calls (call) AS (SELECT review FROM reviews UNION ALL SELECT reading FROM mechanism_readings
		UNION ALL SELECT call FROM rewrites),
	named (hash) AS (
		SELECT prompt_hash FROM attempts UNION SELECT reply_hash FROM attempts
		UNION SELECT value FROM attempts, json_each(nullif(logs, ''))
		UNION SELECT prompt_hash FROM claim_readings UNION SELECT reply_hash FROM claim_readings
		UNION SELECT call ->> 'prompt' FROM calls UNION SELECT call ->> 'reply' FROM calls
		UNION SELECT value FROM calls, json_each(call, '$.logs'))
	SELECT hash FROM named WHERE hash != ''`

func (tx *Tx) verifyRuns() error {
	var id int64
	return tx.each(`SELECT id FROM runs WHERE content_hash != ''`, nil, []any{&id}, func() error {
		r, err := tx.Run(id)
		if err != nil {
			return err
		}
		for _, hash := range attachedBlobs(&r.Content) {
			if _, err := tx.Blobs().Get(hash); err != nil {
				return fmt.Errorf("run %s: %w", r.Key, err)
			}
		}
		return nil
	})
}
