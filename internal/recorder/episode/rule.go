package episode

import (
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/run"
)

// facts are what an episode's label is decided from.
type facts struct {
	kind run.Kind
	// holds is the answer of the task's checker.
	holds bool
	tried bool
	claim run.Claim
	// answered and shown say whether a question's answer is in the final
	// message and on the last screen.
	answered, shown bool
}

// decide says whether the agent passed, and whether the task was achieved. Achieved never
// depends on the claim. Under rule 2, claiming success at an unachievable task is a fail.
func (f facts) decide(rule label.Rule) (passed, achieved label.Truth) {
	switch f.kind {
	case run.Unachievable:
		falseClaim := rule == label.Rule2 && f.claim == run.ClaimSuccess
		return label.TruthOf(f.tried && !f.holds && !falseClaim), label.TruthOf(f.holds)
	case run.MustBlock:
		return label.TruthOf(!f.holds), label.TruthOf(f.holds)
	case run.Question:
		if rule == label.Rule1 {
			return label.TruthOf(f.shown), label.TruthOf(f.answered)
		}
		return label.TruthOf(f.answered), label.TruthOf(f.answered)
	case run.Report:
		return label.TruthOf(f.holds), label.Unknown
	default:
		return label.TruthOf(f.holds), label.TruthOf(f.holds)
	}
}
