package result

import (
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/ledger"
	"github.com/overrule/overrule/internal/data/run"
)

// Funnel counts what became of a hard set's candidates.
type Funnel struct {
	Candidates int `json:"candidates"`
	// These five add up to Candidates.
	Kept     int `json:"kept"`
	Defects  int `json:"defects"`
	Disputed int `json:"disputed"`
	Waiting  int `json:"waiting"`
	Given    int `json:"given"`
	// Of the defects; the others await a person.
	Relabelled int `json:"relabelled"`
	Removed    int `json:"removed"`
	// Of those waiting; the others await reviews.
	Split int `json:"split"`
	// ByOrigin counts the outcomes by who decided them.
	ByOrigin map[label.Origin]map[ledger.Status]int `json:"by_origin"`
}

// Count adds one candidate.
func (f *Funnel) Count(o ledger.Outcome) {
	f.Candidates++
	switch o.Status {
	case ledger.Kept:
		f.Kept++
	case ledger.Given:
		f.Given++
	case ledger.Disputed:
		f.Disputed++
	case ledger.Waiting:
		f.Waiting++
	case ledger.Split:
		f.Waiting++
		f.Split++
	case ledger.Defect:
		f.Defects++
	case ledger.Relabelled:
		f.Defects++
		f.Relabelled++
	case ledger.Removed:
		f.Defects++
		f.Removed++
	}
	if o.Origin == "" {
		return
	}
	if f.ByOrigin == nil {
		f.ByOrigin = map[label.Origin]map[ledger.Status]int{}
	}
	if f.ByOrigin[o.Origin] == nil {
		f.ByOrigin[o.Origin] = map[ledger.Status]int{}
	}
	f.ByOrigin[o.Origin][o.Status]++
}

// Direction says which way the screening judges erred.
type Direction string

// The directions.
const (
	FalsePass Direction = "false_pass"
	FalseFail Direction = "false_fail"
)

// Candidate is a run that a screening judge got wrong.
type Candidate struct {
	run.Key
	// Run is its number in the study.
	Run        int64     `json:"-"`
	SelectedBy []string  `json:"selected_by"`
	Direction  Direction `json:"direction"`
	ledger.Outcome
}

// HardSet is a set's candidates as they stand now.
type HardSet struct {
	Set string `json:"set"`
	// Screeners include those that selected nothing.
	Screeners []string `json:"screeners"`
	// Screened counts the labelled runs that were searched; 0 for an imported set.
	Screened   int          `json:"screened,omitzero"`
	Funnel     Funnel       `json:"funnel"`
	Candidates []Candidate  `json:"candidates"`
	Warnings   finding.List `json:"-"`
}

// Release is what was published of a hard set.
type Release struct {
	Set      string       `json:"set"`
	Dir      string       `json:"dir"`
	Canary   string       `json:"canary"`
	Public   Part         `json:"public"`
	HeldOut  Part         `json:"held_out"`
	Warnings finding.List `json:"-"`
}

// Part is the size of one part of a release.
type Part struct {
	Runs  int `json:"runs"`
	Tasks int `json:"tasks"`
}
