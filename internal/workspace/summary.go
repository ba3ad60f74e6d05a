package workspace

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/audit"
	"github.com/overrule/overrule/internal/audit/result"
	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/workspace/history"
)

// Summary is all that the report and the viewer's overview show.
type Summary struct {
	*measure.Overview
	Audit   AuditSummary           `json:"audit,omitzero"`
	History []history.Row          `json:"history,omitempty"`
	Probes  []*measure.ProbedJudge `json:"probes,omitempty"`
	// TestUses counts the recorded uses of the study's test tasks.
	Tuned    []TunedJudge `json:"tuned,omitempty"`
	TestUses int          `json:"test_uses,omitzero"`
	// Subject names the study or the files, and Selection the part of it that was measured.
	Subject   string `json:"subject"`
	Selection string `json:"selection,omitzero"`

	// Table is what was measured, and Counting how.
	Table    *table.Table     `json:"-"`
	Counting measure.Counting `json:"-"`
	// Warnings are any beyond those of the Overview.
	Warnings finding.List `json:"-"`
}

// AuditSummary is what a study's audits have found.
type AuditSummary struct {
	HardSets   []*result.HardSet `json:"hard_sets,omitempty"`
	Mechanisms *result.Mix       `json:"mechanisms,omitzero"`
	// Missed has the runs behind each judge's count of misses in Mechanisms.
	Missed map[string][]int64 `json:"-"`
}

// HasClaims reports whether any run's claim could be held against what it achieved.
func (s *Summary) HasClaims() bool { return s.Claims.Unclassified < s.Claims.Runs }

// AllWarnings is every reason for care that came with the summary.
func (s *Summary) AllWarnings() (all finding.List) {
	all.Add(s.Score.Warnings...)
	if s.HasClaims() {
		for _, w := range s.Claims.Warnings {
			if !s.Score.Warnings.Has(w.Code) {
				all.Add(w)
			}
		}
	}
	all.Add(s.Warnings...)
	return all
}

// Summarise measures everything about a source.
func (w *Workspace) Summarise(ctx context.Context, m Measurement) (*Summary, error) {
	m.Layout.Criteria = true
	l, err := w.loadMeasurement(ctx, m,
		loadOptions{labelsSuffice: true, complete: true, lengths: true})
	if err != nil {
		return nil, err
	}
	overview, err := measure.Survey(l.table, l.scoreOptions())
	if err != nil {
		return nil, err
	}
	selection := l.selectionOptions()
	selection.Unasked = true
	if err := overview.Score.AddSelection(l.table, selection); err != nil {
		return nil, err
	}
	s := &Summary{
		Overview: overview, Table: l.table, Counting: l.Counting,
		Subject: w.subject(m.Source), Selection: describe(l.Selection),
	}
	if len(l.By) > 0 {
		options := measure.ClaimsOptions{By: l.By, Confidence: l.Confidence}
		grouped, err := measure.Claims(l.table, options)
		if err != nil {
			return nil, err
		}
		maps.Copy(grouped.By, s.Claims.By)
		s.Claims = grouped
	}
	if m.isStudy() {
		return s, w.addStudyRecords(ctx, s, len(m.Judges) == 0)
	}
	if len(s.Score.Judges) == 0 && !s.HasClaims() {
		return nil, bad.Errorf("%s has no verdicts and no claims: verdicts go in columns "+
			"NAME_verdict or NAME_score, or in judge and verdict, and claims in claimed (see "+
			"--col)",
			s.Subject)
	}
	return s, nil
}

// addStudyRecords adds what only a study has: its runs' steps, probes, history and audits.
func (w *Workspace) addStudyRecords(ctx context.Context, s *Summary, allJudges bool) (err error) {
	pairs := &measure.Comparison{Pairs: s.ClaimPairs}
	if err := w.warnOfDialogues(ctx, s.Table, pairs); err != nil {
		return err
	}
	s.Warnings = pairs.Warnings
	if err := w.addProbes(ctx, s, allJudges); err != nil {
		return err
	}
	if err := w.addTuning(ctx, s); err != nil {
		return err
	}
	s.History, err = history.Read(w.Dir)
	if err != nil {
		return err
	}
	s.Audit.HardSets, err = audit.HardSets(ctx, w.study)
	if err != nil {
		return err
	}
	s.Audit.Mechanisms, err = audit.Mechanisms(ctx, w.study, s.Table, s.Counting.Confidence)
	if err != nil || len(s.Audit.Mechanisms.Misses) == 0 {
		return err
	}
	s.Audit.Missed, err = audit.MissedRuns(ctx, w.study, s.Table)
	return err
}

// subject names the files or the folder without their paths, since a report is sent on.
func (w *Workspace) subject(source Source) string {
	if source.isStudy() {
		dir, _ := filepath.Abs(w.Dir)
		return filepath.Base(dir)
	}
	if slices.Equal(source.Files, []string{"-"}) {
		return "standard input"
	}
	var names []string
	for _, file := range source.Files {
		names = append(names, filepath.Base(file))
	}
	return strings.Join(names, ", ")
}

// describe says in words which runs a selection chooses, and is empty for all.
func describe(s table.Selection) string {
	var parts []string
	if s.Set != "" {
		parts = append(parts, "the set "+s.Set)
	}
	if len(s.Where) > 0 {
		parts = append(parts, "runs with "+strings.Join(measure.Conditions(s.Where), ", "))
	}
	if s.Split != "" {
		parts = append(parts, "the "+s.Split+" tasks")
	}
	if s.PassAt != nil {
		parts = append(parts, fmt.Sprintf("a grade of %v or more passes", *s.PassAt))
	}
	return strings.Join(parts, "; ")
}
