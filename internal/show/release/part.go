package release

import (
	"io"
	"maps"
	"path/filepath"
	"slices"

	"github.com/overrule/overrule/internal/audit/result"
	"github.com/overrule/overrule/internal/data/ledger"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/importer/native"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/document"
	"github.com/overrule/overrule/internal/show/export"
	"github.com/overrule/overrule/internal/show/report"
)

const canaryColumn = "canary"

// part is one folder of a release. It is written from its own items and rows alone.
type part struct {
	*release
	items []*item
	rows  *table.Table
}

func (r *release) writePart(dir, name string, items []*item, released *result.Release) error {
	p := &part{r, items, r.rowsOf(items)}
	scores, err := measure.Score(p.rows, measure.ScoreOptions{Confidence: r.Confidence})
	if err != nil {
		return err
	}
	sheet := report.Datasheet(report.ReleasedPart{
		Name: name, Release: released, Set: r.set, Scores: scores,
		Sources: p.sources(), Reviewers: p.reviewers(),
	})
	files := []file{
		{"DATASHEET.md", func(w io.Writer) error { return sheet.Write(w, document.Markdown) }},
		{"audit.jsonl", p.writeAudit},
		{"verdicts.jsonl", func(w io.Writer) error { return export.JSONL(w, p.rows, nil) }},
	}
	if slices.ContainsFunc(items, func(it *item) bool { return it.run.Recorded() }) {
		files = append(files, file{"runs.jsonl", p.writeRuns})
		if name == publicPart {
			files = append(files, file{"judge-logs.jsonl", p.writeLogs})
		}
	}
	return writeFiles(filepath.Join(dir, name), files)
}

// rowsOf makes a table that scores the same in any study.
func (r *release) rowsOf(items []*item) *table.Table {
	rows := make([]int32, len(items))
	canary := &table.Column{}
	for i, it := range items {
		rows[i] = int32(it.row)
		canary.Set(i, r.Canary)
	}
	t := r.table.Take(rows)
	t.Columns[canaryColumn] = canary
	t.Warnings = nil
	for i, j := range t.Judges {
		// Another study would not know that a threshold was chosen on these runs.
		if j.Fit.Any() {
			t.Judges[i] = j.KeepVerdicts(func(row, _ int) bool { return !j.Fit.Saw(row) })
			t.Judges[i].Fit = table.Fit{}
		}
	}
	noVerdicts := func(j *table.Judge) bool { return len(j.Outcome) == 0 }
	t.Judges = slices.DeleteFunc(t.Judges, noVerdicts)
	return t
}

func (p *part) sources() map[string]int {
	sources := map[string]int{}
	for _, it := range p.items {
		sources[it.run.Source]++
	}
	return sources
}

func (p *part) reviewers() (reviewers []ledger.Reviewer) {
	for _, it := range p.items {
		for _, b := range it.outcome.Votes {
			if !slices.Contains(reviewers, b.Reviewer) {
				reviewers = append(reviewers, b.Reviewer)
			}
		}
	}
	return reviewers
}

func (p *part) writeRuns(w io.Writer) error {
	for _, it := range p.items {
		if !it.run.Recorded() {
			continue
		}
		marked := *it.run
		marked.Extra = map[string]string{}
		maps.Copy(marked.Extra, it.run.Extra)
		marked.Extra[canaryColumn] = p.Canary
		if err := native.Encode(w, &marked, it.label, p.tx.Blobs()); err != nil {
			return err
		}
	}
	return nil
}
