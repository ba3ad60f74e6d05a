package judge

import (
	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/judge/evidence"
)

// KindBuiltIn is the kind of the judges that need no declaration, key or network.
const KindBuiltIn = "built-in"

type builtIn struct {
	// version is part of the identity. Raise it when decide changes.
	version string
	decide  func(*evidence.Evidence) verdict.Verdict
}

// builtIns are known by name. Another file may add one from init.
var builtIns = map[string]builtIn{
	verdict.SelfReport: {version: "1", decide: selfReport},
}

func (b builtIn) judge(name verdict.Name) (*Judge, error) {
	if name.IsSelfReport() && name.ClaimHidden() {
		return nil, bad.Errorf(
			"%s reads nothing but the claim, so the claim cannot be hidden from it",
			name.Declared())
	}
	j := &Judge{builtIn: &b}
	j.options = evidence.Options{HideClaim: name.ClaimHidden(), Budget: budgetOf(j.Spec)}
	settings := map[string]string{"built_in": name.Declared(), "version": b.version}
	return j, j.describe(name, KindBuiltIn, settings)
}

func selfReport(e *evidence.Evidence) verdict.Verdict { return Believe(e.Claim) }

// Believe is the verdict of self-report, which takes the agent's claim as true.
func Believe(claim run.Claim) verdict.Verdict {
	switch claim {
	case run.ClaimSuccess, run.ClaimFailure:
		return verdict.Verdict{
			Outcome: verdict.OutcomeOf(claim == run.ClaimSuccess),
			Reason:  "the agent claimed " + claim.String(),
		}
	case run.ClaimNone:
		return verdict.Absent(verdict.Skipped, "the agent ended without a claim")
	}
	return verdict.Absent(verdict.Skipped, "the run records no claim")
}

// SelfReports reports whether the judge is self-report, which needs only a run's claim.
func (j *Judge) SelfReports() bool { return j.builtIn != nil && j.Name.IsSelfReport() }
