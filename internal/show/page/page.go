// Package page lays a study's findings out as sections of sentences, charts and
// tables. One layout serves the HTML report, the viewer's overview and the
// report's Markdown. It computes no statistics.
package page

import (
	"slices"

	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/report"
	"github.com/overrule/overrule/internal/workspace/history"
)

// Findings is all that a page is drawn from.
type Findings struct {
	*measure.Overview
	Audit   Audit         `json:"audit,omitzero"`
	History []history.Row `json:"history,omitempty"`
	// HistoryBlocks are those rows as the history command shows them.
	HistoryBlocks []report.Block `json:"-"`
	// Subject names the study or the files, and Selection the part of it that was measured.
	Subject   string `json:"subject"`
	Selection string `json:"selection,omitzero"`
	// Warnings are any beyond those of the Overview.
	Warnings finding.List `json:"-"`
}

// Page is findings that are ready to show. Every string in it is plain text.
type Page struct {
	Subject, Selection string
	// Answer is one sentence, and Lede the few that bear it out.
	Answer string
	Lede   []string
	// Basis says which runs the answer rests on, and Counts counts them.
	Basis    []string
	Counts   []Count
	Doubts   []Doubt
	Sections []*Section
	Method   []Term

	findings *Findings
}

// Count is a number of runs under a word for them.
type Count struct {
	Cell
	Of string
}

// Doubt is a reason not to believe the answer.
type Doubt struct {
	Message, Advice string
	// Grave means that it makes the measurement unsound.
	Grave bool
}

// Term is a word with what it means here.
type Term struct{ Name, Meaning string }

// Section is one question with its charts and tables.
type Section struct {
	// ID is its anchor, and Short its name among the contents.
	ID, Short, Title string
	Parts            []Part
}

// Part has one of its fields set, and perhaps Caption.
type Part struct {
	Heading, Text, Note string
	// Caption marks a text or a note that is about a chart, and goes only with it.
	Caption   bool
	Table     *Table
	Intervals *Intervals
	Plots     []*Plot
	Legend    []Key
}

func (s *Section) add(parts ...Part) { s.Parts = append(s.Parts, parts...) }

// addBlocks takes in what the text output shows.
func (s *Section) addBlocks(blocks []report.Block) {
	for _, block := range blocks {
		switch block := block.(type) {
		case report.Heading:
			s.add(Part{Heading: string(block)})
		case report.Paragraph:
			s.add(Part{Text: string(block)})
		case report.Note:
			s.add(Part{Note: string(block)})
		case *report.Table:
			s.add(Part{Table: tableOf(block)})
		}
	}
}

// layout is findings on their way into a page.
type layout struct {
	*Findings
	names  Names
	linked bool
}

// New lays findings out. With linked, each count leads to its runs in the viewer.
func New(f *Findings, linked bool) *Page {
	l := &layout{Findings: f, names: NamesOf(f.Score), linked: linked}
	p := &Page{Subject: f.Subject, Selection: f.Selection, Basis: l.basis(), Counts: l.counts(), Doubts: l.doubts(), Method: l.method(), findings: f}
	p.Answer, p.Lede = l.answer()
	p.Sections = slices.DeleteFunc([]*Section{
		l.falsePasses(), l.leniency(), l.missing(), l.blindSpots(), l.claimShown(), l.cost(), l.curves(),
		l.ranking(), l.groups(), l.claims(), l.funnel(), l.mechanisms(), l.history(), l.plan(),
	}, func(s *Section) bool { return len(s.Parts) == 0 })
	return p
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
