package measure

import (
	"fmt"
	"time"

	"github.com/overrule/overrule/internal/data/finding"
)

// Adherence is how a measurement stands to the plan that was made for it.
type Adherence struct {
	File       string    `json:"file"`
	Hash       string    `json:"hash"`
	Registered time.Time `json:"registered"`
	// Replaces counts the study's earlier plans.
	Replaces int `json:"replaces"`
	// BeforeFirstVerdict means that no planned judge had a verdict on a planned run when the plan was made.
	BeforeFirstVerdict bool     `json:"before_first_verdict"`
	Departures         []string `json:"departures"`
}

// Warnings are the ways in which the plan gives no assurance.
func (a *Adherence) Warnings() finding.List { return warningsOf(a.findings()) }

func (a *Adherence) findings() (findings []Finding) {
	if a == nil {
		return nil
	}
	if len(a.Departures) > 0 {
		findings = append(findings, Finding{
			Code: "plan_departure", Severity: SeverityError,
			Message: fmt.Sprintf("%s from the plan: %s", counted(len(a.Departures), "departure"), someOf(a.Departures)),
			Advice:  "Measure what was planned, or report these figures as exploratory.",
		})
	}
	if !a.BeforeFirstVerdict {
		findings = append(findings, Finding{
			Code: "plan_late", Severity: SeverityWarning,
			Message: "the plan was made after the first verdict, so it could have been fitted to the results",
			Advice:  "Plan on runs that these judges have not answered yet.",
		})
	}
	return findings
}
