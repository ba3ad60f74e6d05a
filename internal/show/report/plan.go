package report

import (
	"fmt"
	"strings"

	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/document"
)

// Plan shows a plan that has just been registered.
func Plan(p *measure.Plan, a *measure.Adherence) *document.Document {
	d := &document.Document{Warnings: a.Warnings()}
	d.Value = struct {
		File               string        `json:"file"`
		Hash               string        `json:"hash"`
		BeforeFirstVerdict bool          `json:"before_first_verdict"`
		Plan               *measure.Plan `json:"plan"`
	}{a.File, a.Hash, a.BeforeFirstVerdict != nil && *a.BeforeFirstVerdict, p}
	d.Sayf("Wrote the plan to %s (%.12s): %s on %s, with %s of each run.", a.File, a.Hash,
		words.Counted(len(p.Judges), "judge"), words.Counted(p.Runs.Count, "run"),
		words.Counted(p.Trials, "trial"))
	if a.BeforeFirstVerdict != nil && *a.BeforeFirstVerdict {
		d.Sayf("Commit it before you judge, so that others can see that it came first.")
	}
	d.Sayf("From now on score, compare and check say where a measurement departs from it. " +
		"With --planned they measure just what it says.")
	d.Details.Add(planTable(p))
	return d
}

func planTable(p *measure.Plan) *document.Table {
	t := document.NewTable(2, "planned", "")
	add := func(what, value string) {
		if value != "" {
			t.AddRow(what, value)
		}
	}
	add("runs", fmt.Sprintf("%s: %s failed, %s successful",
		words.Number(p.Runs.Count), words.Number(p.Runs.Failed), words.Number(p.Runs.Successful)))
	add("set", p.Runs.Set)
	add("split", p.Runs.Split)
	if p.Runs.PassAt != nil {
		add("pass at", exactNumber(*p.Runs.PassAt))
	}
	add("where", strings.Join(measure.Conditions(p.Runs.Where), " "))
	for _, j := range p.Judges {
		add("judge", fmt.Sprintf("%s %.12s", j.Name, j.Identity))
	}
	add("trials", words.Number(p.Trials))
	add("pass rule", p.PassRule)
	add("by", strings.Join(p.Counting.By, ", "))
	add("confidence", percent(p.Counting.Confidence))
	if p.Counting.MaxFPR != nil {
		add("max FPR", fmt.Sprint(*p.Counting.MaxFPR))
	}
	if p.Counting.MinTPR != nil {
		add("min TPR", fmt.Sprint(*p.Counting.MinTPR))
	}
	return t
}

func addRegistration(b *document.Blocks, a *measure.Adherence) {
	when := "after"
	if *a.BeforeFirstVerdict {
		when = "before"
	}
	b.Sayf("%s (%.12s) was registered on %s, %s the first verdict.",
		a.File, a.Hash, Time(*a.Registered), when)
	if *a.Replaces > 0 {
		b.Sayf("It replaces %s.", words.Counted(*a.Replaces, "earlier plan"))
	}
}

// addAdherence says how a measurement stands to its plan, if it has one.
func addAdherence(b *document.Blocks, a *measure.Adherence) {
	if a == nil {
		return
	}
	b.Headingf("Plan")
	if a.Registered == nil {
		b.Sayf("%s (%.12s) was made in another study. Only its history in git can show "+
			"that it came before the first verdict, and has not been edited.", a.File, a.Hash)
	} else {
		addRegistration(b, a)
	}
	if len(a.Departures) == 0 {
		b.Sayf("These figures follow it.")
	}
	for _, departure := range a.Departures {
		b.Sayf("Departure from the plan: %s.", departure)
	}
}
