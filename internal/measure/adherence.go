package measure

import (
	"slices"
	"time"

	"github.com/overrule/overrule/internal/data/finding"
)

// Adherence says how closely a measurement followed its plan.
type Adherence struct {
	File string `json:"file"`
	Hash string `json:"hash"`
	// These three are nil for a plan that is only a file, which the study did not register.
	Registered *time.Time `json:"registered"`
	// Replaces counts the study's earlier plans.
	Replaces *int `json:"replaces"`
	// BeforeFirstVerdict means that no planned judge had a verdict on a
	// planned run when the plan was made.
	BeforeFirstVerdict *bool    `json:"before_first_verdict"`
	Departures         []string `json:"departures"`
	// OtherJudges have a planned name and another identity. They meet no gate.
	OtherJudges []string `json:"-"`
}

// refusal says why the plan lets a judge meet no gate, or is the zero code.
func (a *Adherence) refusal(judge string) (code finding.Code) {
	if a != nil && slices.Contains(a.OtherJudges, judge) {
		return finding.PlanDeparture
	}
	return code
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
	if a.BeforeFirstVerdict == nil {
		findings.Addf(finding.PlanUnregistered,
			"%s was not made in this study, which cannot tell whether it came before the first "+
				"verdict or has been edited since: its history in git can", a.File)
	} else if !*a.BeforeFirstVerdict {
		findings.Addf(finding.PlanLate,
			"the plan was made after the first verdict, "+
				"so it could have been fitted to the results")
	}
	return findings
}
