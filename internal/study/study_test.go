package study

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sync/errgroup"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/table"
)

func newStudy(t *testing.T) *Study {
	t.Helper()
	s, err := Create(t.Context(), filepath.Join(t.TempDir(), "odd ?name#%20"), 0)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func update(t *testing.T, s *Study, change func(*Tx) error) {
	t.Helper()
	if err := s.Update(t.Context(), change); err != nil {
		t.Fatal(err)
	}
}

func addRun(t *testing.T, s *Study, key run.Key) (id int64) {
	t.Helper()
	update(t, s, func(tx *Tx) (err error) {
		id, _, err = tx.AddRun(&run.Run{Key: key, Content: run.Content{Instruction: "Save the form"}})
		return err
	})
	return id
}

func fill(t *testing.T, s *Study, q Query) *table.Table {
	t.Helper()
	q.Verdicts = true
	filled, err := s.RawTable(t.Context(), q)
	if err != nil {
		t.Fatal(err)
	}
	return filled
}

func TestRunComesBackWholeAndIsAddedOnce(t *testing.T) {
	s := newStudy(t)
	parent := run.Key{Task: "t1", ID: "r0"}
	addRun(t, s, parent)
	want := &run.Run{
		Key: run.Key{Batch: "b", Agent: "a", Task: "t1", ID: "r1"}, Source: "truncated", Model: "m", Kind: run.Question,
		Parent: &parent, Verified: new(false), Extra: map[string]string{"team": "red"},
		Content: run.Content{
			Instruction: "Ask", Steps: []run.Step{{Tool: "click", Action: "#save", Observation: "Saved"}},
			FinalMessage: "Done", Claim: run.ClaimSuccess, Usage: run.Usage{CostUSD: new(0.0)},
		},
	}
	for _, wantAdded := range []bool{true, false} {
		update(t, s, func(tx *Tx) error {
			id, added, err := tx.AddRun(want)
			if err == nil && (id != 2 || added != wantAdded) {
				t.Errorf("run %d, added %v; want run 2, added %v", id, added, wantAdded)
			}
			return err
		})
	}
	got, err := s.Run(t.Context(), 2)
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}
	want.FinalMessage = "Something else"
	err = s.Update(t.Context(), func(tx *Tx) error {
		_, _, err := tx.AddRun(want)
		return err
	})
	if !bad.Is(err) || !strings.Contains(err.Error(), "--batch") {
		t.Errorf("other content under the same identity: %v", err)
	}
}

func TestFailedUpdateLeavesNoRowAndNoBlob(t *testing.T) {
	s := newStudy(t)
	var hash string
	givenUp := errors.New("given up")
	err := s.Update(t.Context(), func(tx *Tx) (err error) {
		if hash, err = tx.Blobs().Put([]byte("a screenshot")); err != nil {
			return err
		}
		if _, _, err := tx.AddRun(&run.Run{Key: run.Key{ID: "r1"}}); err != nil {
			return err
		}
		return givenUp
	})
	if !errors.Is(err, givenUp) {
		t.Fatal(err)
	}
	if _, err := s.Blobs.Get(hash); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the blob is there: %v", err)
	}
	if n := fill(t, s, Query{}).Len(); n != 0 {
		t.Errorf("%d runs", n)
	}
}

func TestImportingAgainNeverUndoesARuling(t *testing.T) {
	s := newStudy(t)
	id := addRun(t, s, run.Key{ID: "r1"})
	update(t, s, func(tx *Tx) error {
		_, first := tx.AddLabel(id, label.Ordinary(false, label.Checked))
		_, ruling := tx.AppendLabel(id, label.Ordinary(true, label.Ruled))
		_, later := tx.AddLabel(id, label.Ordinary(false, label.Given))
		_, elsewhere := tx.AddLabel(id, label.Ordinary(false, label.Ruled))
		_, empty := tx.AddLabel(id, label.Label{Detail: "the harness crashed"})
		return errors.Join(first, ruling, later, elsewhere, empty)
	})
	for name, c := range map[string]struct {
		query  Query
		passed label.Truth
		origin label.Origin
	}{
		"now":              {Query{}, label.Yes, label.Ruled},
		"before the audit": {Query{BeforeAudit: true}, label.No, label.Given},
	} {
		filled := fill(t, s, c.query)
		if origin := label.Origin(filled.Value(table.LabelOrigin, 0)); filled.Passed[0] != c.passed || origin != c.origin {
			t.Errorf("%s: passed %v, from %q", name, filled.Passed[0], origin)
		}
	}
	history, err := view(t.Context(), s, func(tx *Tx) ([]StoredLabel, error) { return tx.Labels(id) })
	if err != nil || len(history) != 4 || history[3].Origin != label.External {
		t.Errorf("history %+v, %v", history, err)
	}
}

func TestStudyFromANewerVersionIsRefused(t *testing.T) {
	s := newStudy(t)
	if _, err := s.db.Exec(`PRAGMA user_version = 9999`); err != nil {
		t.Fatal(err)
	}
	if _, err := Open(t.Context(), s.Dir); !bad.Is(err) || !strings.Contains(err.Error(), "newer Overrule") {
		t.Errorf("got %v", err)
	}
}

func TestManyFirstOpeningsAgreeOnOneSeed(t *testing.T) {
	dir := t.TempDir()
	seeds := make([]uint64, 6)
	var group errgroup.Group
	for i := range seeds {
		group.Go(func() error {
			s, err := Create(t.Context(), dir, uint64(i+1))
			if err != nil {
				return err
			}
			seeds[i] = s.Seed
			return s.Close()
		})
	}
	if err := group.Wait(); err != nil {
		t.Fatal(err)
	}
	for _, seed := range seeds {
		if seed == 0 || seed != seeds[0] {
			t.Fatalf("seeds %v", seeds)
		}
	}
}
