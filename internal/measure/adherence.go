package measure

import (
	"time"

	"github.com/overrule/overrule/internal/data/finding"
)

// Adherence says how closely a measurement followed its plan.
type Adherence struct {
	File       string    `json:"file"`
	Hash       string    `json:"hash"`
	Registered time.Time `json:"registered"`
	// Replaces counts the study's earlier plans.
	Replaces int `json:"replaces"`
	// BeforeFirstVerdict means that no planned judge had a verdict on a
	// planned run when the plan was made.
	BeforeFirstVerdict bool     `json:"before_first_verdict"`
	Departures         []string `json:"departures"`
}

// Warnings are the ways in which the plan gives no assurance.
func (a *Adherence) Warnings() (findings finding.List) {
	if a == nil {
		return nil
	}
	if len(a.Departures) > 0 {
		findings.Addf(finding.PlanDeparture, "%s from the plan: %s",
			counted(len(a.Departures), "departure"), shortList(a.Departures))
	}
	if !a.BeforeFirstVerdict {
		findings.Addf(finding.PlanLate,
			"the plan was made after the first verdict, "+
				"so it could have been fitted to the results")
	}
	return findings
}
