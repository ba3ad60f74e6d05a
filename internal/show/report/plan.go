package report

import (
	"fmt"
	"strings"

	"github.com/overrule/overrule/internal/measure"
)

// Plan shows a plan that has just been registered.
func Plan(p *measure.Plan, a *measure.Adherence) *Document {
	d := &Document{Warnings: a.Warnings(), Value: struct {
		File               string        `json:"file"`
		Hash               string        `json:"hash"`
		BeforeFirstVerdict bool          `json:"before_first_verdict"`
		Plan               *measure.Plan `json:"plan"`
	}{a.File, a.Hash, a.BeforeFirstVerdict, p}}
	d.Sayf("Wrote %s (%.12s). Commit it before you judge.", a.File, a.Hash)
	t := &Table{Header: []string{"planned", ""}, Labels: 2}
	add := func(what, value string) {
		if value != "" {
			t.Rows = append(t.Rows, []string{what, value})
		}
	}
	add("runs", fmt.Sprintf("%s: %s failed, %s successful", Number(p.Runs.Count), Number(p.Runs.Failed), Number(p.Runs.Successful)))
	add("set", p.Runs.Set)
	add("split", p.Runs.Split)
	add("where", strings.Join(measure.Conditions(p.Runs.Where), " "))
	for _, j := range p.Judges {
		add("judge", fmt.Sprintf("%s %.12s", j.Name, j.Identity))
	}
	add("trials", Number(p.Trials))
	add("pass rule", p.PassRule)
	add("by", strings.Join(p.Counting.By, ", "))
	add("confidence", Percent(p.Counting.Confidence))
	if p.Counting.MaxFPR != nil {
		add("max FPR", fmt.Sprint(*p.Counting.MaxFPR))
	}
	if p.Counting.MinTPR != nil {
		add("min TPR", fmt.Sprint(*p.Counting.MinTPR))
	}
	d.Add(t)
	d.Sayf("score, compare and check now list every departure from it. With --planned they measure just this.")
	return d
}
