package study

import (
	"context"
	"reflect"
	"time"

	"github.com/overrule/overrule/internal/data/label"
)

// Of a run's labels the highest rank counts, and of those the latest.
const (
	rankImported = 0
	rankAudited  = 1
	rankRuled    = 2
)

func rankOf(origin label.Origin) int {
	switch {
	case origin == label.Ruled:
		return rankRuled
	case origin.Audited():
		return rankAudited
	}
	return rankImported
}

// StoredLabel is a label with its place in the study's history.
type StoredLabel struct {
	label.Label
	Seq int64
	At  time.Time
}

// AddLabel stores a label that was imported or recorded, unless it says nothing
// new. A label with no truth in it never replaces another. An audit's outcome
// that comes this way was reached elsewhere, and is marked so.
func (tx *Tx) AddLabel(runID int64, l label.Label) (added bool, err error) {
	history, err := tx.Labels(runID)
	if err != nil {
		return false, err
	}
	noTruth := sameTruth(l, label.Label{})
	if noTruth && (len(history) > 0 || l == label.Label{}) {
		return false, nil
	}
	if l.Origin.Audited() {
		for _, earlier := range history {
			if earlier.Origin == l.Origin && sameTruth(earlier.Label, l) {
				return false, nil
			}
		}
		l.Origin = label.External
	}
	var latest label.Label
	for _, earlier := range history {
		if rankOf(earlier.Origin) == rankOf(l.Origin) {
			latest = earlier.Label
		}
	}
	if reflect.DeepEqual(latest, l) {
		return false, nil
	}
	_, err = tx.AppendLabel(runID, l)
	return err == nil, err
}

func sameTruth(a, b label.Label) bool {
	return a.Passed == b.Passed && a.Achieved == b.Achieved && a.Status == b.Status
}

// AppendLabel stores a label as it is, and returns its sequence number. It is
// for audits made in this study.
func (tx *Tx) AppendLabel(runID int64, l label.Label) (int64, error) {
	const insert = `INSERT INTO labels (run, rank, passed, achieved, reward, rule,
			status, origin, made_by, created_at, expected, detail)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`
	return tx.exec(insert, runID, rankOf(l.Origin), l.Passed, l.Achieved, l.Reward, l.Rule,
		l.Status, l.Origin, l.By, tx.now, l.Expected, l.Detail)
}

// Labels is a run's whole history, oldest first.
func (tx *Tx) Labels(runID int64) (history []StoredLabel, err error) {
	var l StoredLabel
	var at int64
	const query = `SELECT seq, passed, achieved, reward, rule, status, origin,
			made_by, created_at, expected, detail
		FROM labels
		WHERE run = ?
		ORDER BY seq`
	into := []any{
		&l.Seq, &l.Passed, &l.Achieved, &l.Reward, &l.Rule, &l.Status, &l.Origin,
		&l.By, &at, &l.Expected, &l.Detail,
	}
	err = tx.each(query, []any{runID}, into, func() error {
		l.At = time.UnixMilli(at)
		history = append(history, l)
		return nil
	})
	return history, err
}

// Label is the label that counts for a run: the zero label if it has none.
func (tx *Tx) Label(runID int64) (current label.Label, err error) {
	history, err := tx.Labels(runID)
	for _, l := range history {
		if rankOf(l.Origin) >= rankOf(current.Origin) {
			current = l.Label
		}
	}
	return current, err
}

// Label is the label that counts for a run: the zero label if it has none.
func (s *Study) Label(ctx context.Context, runID int64) (label.Label, error) {
	return view(ctx, s, func(tx *Tx) (label.Label, error) { return tx.Label(runID) })
}

// LabelBefore is the label that would count for a run if there were none of
// that origin or of one that outranks it.
func (tx *Tx) LabelBefore(runID int64, origin label.Origin) (earlier label.Label, err error) {
	history, err := tx.Labels(runID)
	for _, l := range history {
		if rank := rankOf(l.Origin); rank < rankOf(origin) && rank >= rankOf(earlier.Origin) {
			earlier = l.Label
		}
	}
	return earlier, err
}
