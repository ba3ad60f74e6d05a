package release

import (
	"bufio"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/overrule/overrule/internal/audit/result"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/ledger"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/importer/native"
	"github.com/overrule/overrule/internal/judge/ask/agent"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/export"
	"github.com/overrule/overrule/internal/show/report"
	"github.com/overrule/overrule/internal/study"
)

const canaryColumn = "canary"

// part is one folder of a release. It is written from its own items and rows alone.
type part struct {
	*release
	items []*item
	rows  *table.Table
}

type file struct {
	name  string
	write func(io.Writer) error
}

func (r *release) writePart(dir, name string, items []*item, released *result.Release) error {
	p := &part{r, items, r.rowsOf(items)}
	scores, err := measure.Score(p.rows, measure.ScoreOptions{Confidence: r.Confidence})
	if err != nil {
		return err
	}
	sheet := report.Datasheet(report.ReleasedPart{Name: name, Release: released, Set: r.set, Scores: scores, Sources: p.sources(), Reviewers: p.reviewers()})
	files := []file{
		{"DATASHEET.md", func(w io.Writer) error { return sheet.Write(w, report.Markdown) }},
		{"audit.jsonl", p.writeAudit},
		{"verdicts.jsonl", func(w io.Writer) error { return export.JSONL(w, p.rows) }},
	}
	if slices.ContainsFunc(items, func(it *item) bool { return it.run.Recorded() }) {
		files = append(files, file{"runs.jsonl", p.writeRuns})
		if name == Public {
			files = append(files, file{"judge-logs.jsonl", p.writeLogs})
		}
	}
	return writeFiles(filepath.Join(dir, name), files)
}

// rowsOf makes a table that scores the same in any study.
func (r *release) rowsOf(items []*item) *table.Table {
	rows, canary := make([]int32, len(items)), &table.Column{}
	for i, it := range items {
		rows[i] = int32(it.row)
		canary.Set(i, r.Canary)
	}
	t := r.table.Take(rows)
	t.Columns[canaryColumn], t.Warnings = canary, nil
	for i, j := range t.Judges {
		// Another study would not know that a threshold was chosen on these runs.
		if j.Fit.Any() {
			t.Judges[i] = j.KeepVerdicts(func(row, _ int) bool { return !j.Fit.Saw(row) })
			t.Judges[i].Fit = table.Fit{}
		}
	}
	t.Judges = slices.DeleteFunc(t.Judges, func(j *table.Judge) bool { return len(j.Outcome) == 0 })
	return t
}

func writeFiles(dir string, files []file) error {
	if err := os.Mkdir(dir, 0o755); err != nil {
		return err
	}
	var sums []byte
	for _, f := range files {
		out, err := os.Create(filepath.Join(dir, f.name))
		if err != nil {
			return err
		}
		sum := sha256.New()
		buffered := bufio.NewWriter(io.MultiWriter(out, sum))
		if err := errors.Join(f.write(buffered), buffered.Flush(), out.Close()); err != nil {
			return err
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sum.Sum(nil), f.name)
	}
	return os.WriteFile(filepath.Join(dir, "SHA256SUMS"), sums, 0o644)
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

var deciders = map[label.Origin]string{label.Reviewed: "model review: ", label.Ruled: "a person's ruling: "}

func (p *part) writeAudit(w io.Writer) error {
	for row, it := range p.items {
		if it.outcome.Status != ledger.Kept {
			continue
		}
		votes := map[string]ledger.Vote{}
		for _, b := range it.outcome.Votes {
			votes[b.Name] = b.Vote
		}
		if err := writeLine(w, struct {
			run.Key
			Label      *bool                  `json:"label"`
			Outcome    ledger.Status          `json:"outcome"`
			DecidedBy  string                 `json:"decided_by"`
			Reason     string                 `json:"reason"`
			Votes      map[string]ledger.Vote `json:"reviewer_votes"`
			SelectedBy []string               `json:"selected_by"`
			Checker    string                 `json:"checker_output"`
			Canary     string                 `json:"canary"`
		}{
			it.run.Key, it.label.Passed.Pointer(), it.outcome.Status, deciders[it.outcome.Origin] + it.outcome.By, it.outcome.Reason,
			votes, p.selectorsOf(row), it.checked.Detail, p.Canary,
		}); err != nil {
			return err
		}
	}
	return nil
}

func (p *part) selectorsOf(row int) []string {
	if p.rows.SelectedBy == nil {
		return nil
	}
	return p.rows.SelectedBy[row]
}

// logLine is one answer of a judge. It has no key that import would take for a verdict.
type logLine struct {
	run.Key
	Judge string `json:"judge"`
	Trial int    `json:"trial"`
	// Scored is false for a trial that selected the run, where a fresh one counts in its place.
	Scored     bool           `json:"scored"`
	Prompt     string         `json:"prompt"`
	Reply      string         `json:"reply"`
	Transcript string         `json:"transcript,omitzero"`
	Tokens     verdict.Tokens `json:"tokens"`
	Canary     string         `json:"canary"`
}

func (p *part) writeLogs(w io.Writer) error {
	for _, j := range p.rows.Judges {
		judgeID, _, err := p.tx.FindJudge(j.Identity)
		for row := 0; row < len(p.items) && err == nil; row++ {
			err = p.writeAttempts(w, j, judgeID, row)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *part) writeAttempts(w io.Writer, j *table.Judge, judgeID int64, row int) error {
	attempts, err := p.tx.Attempts(p.items[row].id, judgeID)
	if err != nil {
		return err
	}
	for _, a := range slices.DeleteFunc(attempts, func(a study.StoredAttempt) bool { return a.Retry || a.InvalidatedFor != nil || a.Prompt == "" }) {
		line := logLine{Key: p.items[row].run.Key, Judge: j.Name.String(), Trial: a.Trial, Tokens: a.Usage.Tokens, Canary: p.Canary}
		for i, to := j.Verdicts(row); i < to; i++ {
			line.Scored = line.Scored || j.TrialOf(i) == a.Trial
		}
		for into, hash := range map[*string]string{&line.Prompt: a.Prompt, &line.Reply: a.Reply, &line.Transcript: a.Logs[agent.TranscriptLog]} {
			if hash == "" {
				continue
			}
			text, err := p.tx.Blobs().Get(hash)
			if err != nil {
				return err
			}
			*into = string(text)
		}
		if err := writeLine(w, line); err != nil {
			return err
		}
	}
	return nil
}

func writeLine(w io.Writer, value any) error {
	line, err := json.Marshal(value, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err == nil {
		_, err = w.Write(append(line, '\n'))
	}
	return err
}
