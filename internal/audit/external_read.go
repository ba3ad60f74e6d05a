package audit

import (
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/base/input"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/ledger"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/importer/tabular"
)

// The columns of an audit done elsewhere. Of several names, the first that is filled counts.
var (
	idColumns      = []string{"run_id", "case_id"}
	labelColumns   = []string{"label", "gt_success", "gold"}
	reasonColumns  = []string{"reason", "kind"}
	outcomeColumns = slices.Concat(idColumns, labelColumns, reasonColumns, []string{
		"task_id", "agent", "batch", "source",
		"outcome", "decided_by", "selected_by", "reviewer_votes", "author_ruling",
	})
)

var outcomeWords = map[string]ledger.Status{
	"kept": ledger.Kept, "keep": ledger.Kept, "genuine": ledger.Kept, "defect": ledger.Defect,
	"disputed": ledger.Disputed, "dispute": ledger.Disputed,
	"contested": ledger.Disputed, "undecidable": ledger.Disputed,
	"removed": ledger.Removed, "remove": ledger.Removed,
	"relabelled": ledger.Relabelled, "relabeled": ledger.Relabelled, "relabel": ledger.Relabelled,
}

// External is the outcomes of an audit that was not done in this study.
type External struct {
	cases    []externalOutcome
	Warnings finding.List
}

type externalOutcome struct {
	key        run.Key
	source     string
	selectedBy []string
	// audited is the label that the outcome is about; Unknown leaves that to the study.
	audited label.Truth
	outcome ledger.Outcome
	file    string
	line    int
}

var errNoOutcomes = errors.New("it has no run_id with an outcome, or with selected_by")

// ReadExternal reads files, and the tables in folders. A file with no outcomes is
// skipped with a warning. It is bad input if no file has any.
func ReadExternal(ctx context.Context, paths []string, stdin io.Reader) (*External, error) {
	e := &External{}
	var passedOver []string
	for _, path := range paths {
		files, err := tablesAt(path)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			if err := e.readFile(ctx, file, stdin); errors.Is(err, errNoOutcomes) {
				passedOver = append(passedOver, file)
			} else if err != nil {
				return nil, err
			}
		}
	}
	if len(e.cases) == 0 {
		return nil, bad.At(strings.Join(paths, ", "), 0, "there are no outcomes of an audit here: "+
			"give a table with the columns run_id, outcome and decided_by")
	}
	if passedOver != nil {
		e.Warnings.Addf(finding.PassedOver,
			`no outcomes are in %s; "overrule import" takes runs and verdicts`,
			strings.Join(passedOver, ", "))
	}
	return e, nil
}

var tableEndings = []string{".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".parquet"}

// tablesAt lists the tables in a folder, or else gives the path itself.
func tablesAt(path string) (files []string, err error) {
	if info, unknown := os.Stat(path); unknown != nil || !info.IsDir() {
		return []string{path}, nil //nolint:nilerr // the reader names the fault
	}
	entries, err := os.ReadDir(path)
	for _, entry := range entries {
		ending := input.Extension(entry.Name())
		if !entry.IsDir() && entry.Name()[0] != '.' && slices.Contains(tableEndings, ending) {
			files = append(files, filepath.Join(path, entry.Name()))
		}
	}
	return files, err
}

func (e *External) readFile(ctx context.Context, path string, stdin io.Reader) error {
	// A file that lists a finished set's members has no need to say that each was kept.
	first, listsMembers := true, false
	options := tabular.Options{Stdin: stdin}
	return tabular.Rows(ctx, path, options, outcomeColumns, func(row tabular.Row) error {
		if first {
			first = false
			listsMembers = !row.Has("outcome")
			isMemberList := row.Has("selected_by") && !row.Has("judge")
			if !row.Has(idColumns...) || listsMembers && !isMemberList {
				return errNoOutcomes
			}
			if listsMembers {
				e.Warnings.Addf(finding.TakenAsKept, "%s has no outcome column and says "+
					"who selected each run, so it is taken as the list of those that were kept",
					row.File)
			}
		}
		c, err := readCase(row, listsMembers && !row.Has("outcome"))
		e.cases = append(e.cases, c)
		return err
	})
}

func readCase(row tabular.Row, kept bool) (c externalOutcome, err error) {
	stated := row.Text(labelColumns...)
	word := tabular.ParseWord(stated)
	c = externalOutcome{
		key: row.Key(idColumns...), source: row.Text("source"), audited: word.Truth(),
		file: row.File, line: row.Line,
	}
	o := &c.outcome
	*o = ledger.Outcome{
		Status: outcomeWords[normalizeWord(row.Text("outcome"))], Origin: label.External,
		By: row.Text("decided_by"), Reason: row.Text(reasonColumns...),
	}
	switch {
	case c.key.ID == "":
		return c, row.Errorf("run_id", "the row has no run id")
	case word == tabular.Unrecognised:
		return c, row.Errorf("label", "%.40q is neither a pass nor a fail", stated)
	case kept:
		o.Status = ledger.Kept
	case o.Status == "":
		return c, row.Errorf("outcome", "%.40q is not an outcome: "+
			"use kept, disputed, removed, relabelled or defect", row.Text("outcome"))
	}
	o.Votes, err = readVotes(row)
	if err != nil {
		return c, err
	}
	o.By = cmp.Or(o.By, whoDecided(row, o.Votes))
	c.selectedBy, err = row.List("selected_by")
	return c, err
}

func readVotes(row tabular.Row) (ballots []ledger.Ballot, err error) {
	var votes map[string]string
	text := row.Text("reviewer_votes")
	if text != "" && json.Unmarshal([]byte(text), &votes) != nil {
		return nil, row.Errorf("reviewer_votes",
			`give a JSON object of votes by reviewer, such as {"first": "genuine"}`)
	}
	for _, name := range slices.Sorted(maps.Keys(votes)) {
		if votes[name] != "" {
			ballots = append(ballots, ledger.Ballot{
				Reviewer: ledger.Reviewer{Name: name}, Vote: ledger.Vote(votes[name]),
			})
		}
	}
	return ballots, nil
}

func whoDecided(row tabular.Row, votes []ledger.Ballot) string {
	switch {
	case row.Text("author_ruling") != "":
		return "author"
	case len(votes) > 0 && !disagree(votes):
		return "reviewer consensus"
	}
	return "not recorded"
}
