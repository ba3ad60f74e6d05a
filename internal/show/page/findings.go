// Package page holds the data that a report is made of.
package page

import (
	"github.com/overrule/overrule/internal/audit/result"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/document"
	"github.com/overrule/overrule/internal/workspace/history"
)

// Findings is all that a page is drawn from.
type Findings struct {
	*measure.Overview
	Audit   Audit         `json:"audit,omitzero"`
	History []history.Row `json:"history,omitempty"`
	// HistoryBlocks are those rows as the history command shows them.
	HistoryBlocks document.Blocks `json:"-"`
	// Subject names the study or the files, and Selection the part of it that was measured.
	Subject   string `json:"subject"`
	Selection string `json:"selection,omitzero"`
	// Warnings are any beyond those of the Overview.
	Warnings finding.List `json:"-"`
}

// HasClaims reports whether any run's claim could be held against what it achieved.
func (f *Findings) HasClaims() bool { return f.Claims.Unclassified < f.Claims.Runs }

// AllWarnings is every reason for care that came with the findings.
func (f *Findings) AllWarnings() (all finding.List) {
	all.Add(f.Score.Warnings...)
	if f.HasClaims() {
		for _, w := range f.Claims.Warnings {
			if !f.Score.Warnings.Has(w.Code) {
				all.Add(w)
			}
		}
	}
	all.Add(f.Warnings...)
	return all
}

// Audit is what a study's audits have found.
type Audit struct {
	HardSets   []*result.HardSet `json:"hard_sets,omitempty"`
	Mechanisms *result.Mix       `json:"mechanisms,omitzero"`
	// Missed has the runs behind each judge's count of misses in Mechanisms.
	Missed map[string][]int64 `json:"-"`
}
