package study

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"slices"
	"sync"

	"github.com/overrule/overrule/internal/data/verdict"
)

// digestEvery is how many attempts are packed together.
const digestEvery = 2048

// digest is what a table needs of consecutive attempts, in columns. Attempts
// never change, so a digest is never stale. Its field names are stored. A
// column other than the first five is nil where all of it is zero.
type digest struct {
	ID, Judge, Run, Trial  []int64
	Outcome, Flags         []int64
	InputTokens, LatencyMS []int64
	Cause, Evidence        []string
	Score, Cost            []float64
	Scored, Priced, Retry  []bool
}

// digested is one attempt in a digest.
type digested struct {
	*digest
	i, run, trial int32
}

func (a digested) at() int { return int(a.i) }

func (a digested) id() int64 { return a.ID[a.i] }

func (a digested) verdict() verdict.Verdict {
	v := verdict.Verdict{Outcome: verdict.Outcome(a.Outcome[a.i]), Cause: verdict.Cause(entry(a.Cause, a.at()))}
	if a.Scored != nil && a.Scored[a.i] {
		v.Score = &a.Score[a.i]
	}
	return v
}

// undigested reads the attempts that no stored digest holds.
func (tx *Tx) undigested() (*digest, error) {
	d := &digest{}
	var id, judge, run, trial, outcome, flags, tokens, latency int64
	var cause, evidence string
	var score, cost float64
	var scored, priced, retry bool
	err := tx.each(`SELECT id, judge, run, trial, outcome, flags, input_tokens, latency_ms, cause, evidence,
		coalesce(score, 0.0), coalesce(cost_usd, 0.0), score NOTNULL, cost_usd NOTNULL, retry
		FROM attempts WHERE id > (SELECT coalesce(max(last_attempt), 0) FROM attempt_digests) ORDER BY id`, nil,
		[]any{&id, &judge, &run, &trial, &outcome, &flags, &tokens, &latency, &cause, &evidence, &score, &cost, &scored, &priced, &retry},
		func() error {
			d.ID, d.Judge, d.Run, d.Trial = append(d.ID, id), append(d.Judge, judge), append(d.Run, run), append(d.Trial, trial)
			d.Outcome, d.Flags = append(d.Outcome, outcome), append(d.Flags, flags)
			d.InputTokens, d.LatencyMS = append(d.InputTokens, tokens), append(d.LatencyMS, latency)
			d.Cause, d.Evidence = append(d.Cause, cause), append(d.Evidence, evidence)
			d.Score, d.Cost = append(d.Score, score), append(d.Cost, cost)
			d.Scored, d.Priced, d.Retry = append(d.Scored, scored), append(d.Priced, priced), append(d.Retry, retry)
			return nil
		})
	return d, err
}

// addDigest packs the attempts since the last digest, of which there must be some.
func (tx *Tx) addDigest() error {
	d, err := tx.undigested()
	if err != nil {
		return err
	}
	d.Flags, d.InputTokens, d.LatencyMS = unlessZero(d.Flags), unlessZero(d.InputTokens), unlessZero(d.LatencyMS)
	d.Cause, d.Evidence, d.Cost = unlessZero(d.Cause), unlessZero(d.Evidence), unlessZero(d.Cost)
	d.Priced, d.Retry = unlessZero(d.Priced), unlessZero(d.Retry)
	if d.Scored = unlessZero(d.Scored); d.Scored == nil {
		d.Score = nil
	}
	var packed bytes.Buffer
	if err := gob.NewEncoder(&packed).Encode(d); err != nil {
		return err
	}
	_, err = tx.exec(`INSERT INTO attempt_digests (last_attempt, packed) VALUES (?, ?)`, d.ID[len(d.ID)-1], packed.Bytes())
	return err
}

func unlessZero[T comparable](column []T) []T {
	var zero T
	if slices.ContainsFunc(column, func(value T) bool { return value != zero }) {
		return column
	}
	return nil
}

// attemptsByJudge reads every attempt in the study. They are unpacked in the background, which wait waits for.
func (tx *Tx) attemptsByJudge() (wait func() (map[int64][]digested, error), err error) {
	latest, err := tx.undigested()
	if err != nil {
		return nil, err
	}
	var stored [][]byte
	var packed []byte
	if err := tx.each(`SELECT packed FROM attempt_digests ORDER BY last_attempt`, nil, []any{&packed}, func() error {
		stored = append(stored, packed)
		return nil
	}); err != nil {
		return nil, err
	}
	wait = sync.OnceValues(func() (map[int64][]digested, error) {
		digests := make([]*digest, len(stored))
		for i := range stored {
			if err := gob.NewDecoder(bytes.NewReader(stored[i])).Decode(&digests[i]); err != nil {
				return nil, fmt.Errorf("reading the attempts: %w", err)
			}
			stored[i] = nil
		}
		return byJudge(append(digests, latest)), nil
	})
	go wait() //nolint:errcheck // the caller's own call returns the error
	return wait, nil
}

func byJudge(digests []*digest) map[int64][]digested {
	counts := map[int64]int{}
	for _, d := range digests {
		for _, judge := range d.Judge {
			counts[judge]++
		}
	}
	attempts := make(map[int64][]digested, len(counts))
	for judge, count := range counts {
		attempts[judge] = make([]digested, 0, count)
	}
	for _, d := range digests {
		for i, judge := range d.Judge {
			attempts[judge] = append(attempts[judge], digested{d, int32(i), int32(d.Run[i]), int32(d.Trial[i])})
		}
	}
	return attempts
}
