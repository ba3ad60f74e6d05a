package tabular

import (
	"context"
	"io"
	"os"
	"path/filepath"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/table"
)

// The limits on a table, beside those of package input.
const (
	maxLines   = 200_000_000
	maxColumns = 4096
	maxJudges  = 1000
	maxCells   = 500_000_000 // runs times judges
	maxNesting = 1000
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// Options say how to read a table and what it must hold. With the zero value,
// a table may have only labels or only verdicts.
type Options struct {
	Columns Mapping
	// Labels is a second file, whose columns are joined to the runs.
	Labels string
	Stdin  io.Reader
	// PassAt is the least grade that passes. Without it, a label must be a pass or a fail.
	PassAt *float64

	// Keep names further columns to load. Each must exist, and have one value a run.
	Keep []string
	// KeepAll loads every further column that has one value a run.
	KeepAll bool
	// Lengths looks for the column table.PlainLength too, as KeepAll does.
	Lengths bool
	// Texts fills the table's Expected and FinalMessage.
	Texts bool
	// Reasons fills the judges' Reason, where a long table has them.
	Reasons bool
	// Criteria reads the labels of criteria and the answers to them, as KeepAll does.
	Criteria bool

	NeedTruth, NeedVerdicts, NeedClaims bool
	// NeedCriteria is Criteria for a caller that has no use for the table without them.
	NeedCriteria bool
}

// Result is a table with what was learnt in reading it.
type Result struct {
	*table.Table
	// Numbered says that the input has no run ids, so that runs are numbered by row.
	Numbered bool
	// Graded says that Options.PassAt decided some labels.
	Graded bool
	// StatesThresholds says that the input has a column for the judges' thresholds.
	StatesThresholds bool
}

// inputState is what the files of one input share.
type inputState struct {
	Options
	files    []*file
	warnings finding.List
	// Labels and verdicts are read on different goroutines.
	unrecognisedLabels, unrecognisedVerdicts unrecognisedWords
	// verdictScales are by column.
	verdictScales map[string]*verdictScale
}

// Files reads the files as one table. Every error but the context's is bad input.
func Files(ctx context.Context, paths []string, options Options) (*Result, error) {
	if err := checkPaths(paths, options.Labels); err != nil {
		return nil, err
	}
	r := &inputState{
		Options:              options,
		unrecognisedLabels:   unrecognisedWords{},
		unrecognisedVerdicts: unrecognisedWords{},
		verdictScales:        map[string]*verdictScale{},
	}
	s, err := r.readFiles(ctx, paths, false)
	if err != nil {
		return nil, err
	}
	var labels *builder
	if r.Labels != "" {
		labels, err = r.readFiles(ctx, []string{r.Labels}, true)
		if err != nil {
			return nil, err
		}
	}
	if err := r.checkMapping(); err != nil {
		return nil, err
	}
	if err := r.checkScales(s, labels); err != nil {
		return nil, err
	}
	if labels != nil {
		if err := s.join(labels); err != nil {
			return nil, err
		}
	}
	if err := s.checkNeeds(); err != nil {
		return nil, err
	}
	t, err := s.buildTable()
	if err != nil {
		return nil, err
	}
	graded := r.PassAt != nil && t.ApplyPassMark(*r.PassAt)
	return &Result{
		Table: t, Numbered: !s.has(Run), Graded: graded, StatesThresholds: s.has(Threshold),
	}, nil
}

func (r *inputState) readFiles(
	ctx context.Context, paths []string, isLabels bool,
) (*builder, error) {
	s := newBuilder(r)
	s.isLabels = isLabels
	for _, path := range paths {
		if err := s.readFile(ctx, path); err != nil {
			return nil, err
		}
	}
	s.index = hashIndex{}
	return s, s.checkKeys()
}

func (s *builder) readFile(ctx context.Context, path string) error {
	f := s.addFile(path)
	s.files = append(s.files, f)
	err := stream(ctx, f.name, s.opener(path), s.recognises, func(b *batch) (func() error, error) {
		isFirst := s.runs() == 0
		in, err := s.addRuns(f, b)
		later := func() error { return s.addVerdicts(in) }
		if err != nil || !isFirst || len(b.data) < batchBytes/2 {
			return later, err
		}
		// The first batch shows how much room the whole file will need.
		err = later()
		if info, statErr := os.Stat(path); statErr == nil {
			s.preallocate(float64(info.Size()) / float64(len(b.data)))
		}
		return func() error { return nil }, err
	})
	if err != nil {
		return err
	}
	s.endFile(f)
	return f.check()
}

func checkPaths(paths []string, labels string) error {
	if len(paths) == 0 {
		return bad.Errorf("there is no table to read")
	}
	seen := map[string]bool{}
	for _, path := range paths {
		if seen[filepath.Clean(path)] {
			return bad.At(path, 0, "the file is given twice")
		}
		seen[filepath.Clean(path)] = true
	}
	if labels == Stdin && seen[Stdin] {
		return bad.Errorf("standard input cannot hold both the table and --labels")
	}
	return nil
}
