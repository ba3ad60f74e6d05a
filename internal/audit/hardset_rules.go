package audit

import (
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/ledger"
	"github.com/overrule/overrule/internal/study"
)

// AllCandidates ends the name of a hard set to mean all of its candidates, kept or not.
const AllCandidates = "@candidates"

// WithAllCandidates adds [AllCandidates] to the name of a set, if there is one.
func WithAllCandidates(set string) string {
	if set == "" {
		return ""
	}
	return strings.TrimSuffix(set, AllCandidates) + AllCandidates
}

// IsHard reports whether all members of a set were picked because a judge erred on them.
func IsHard(set study.Set, members []study.Member) bool {
	if set.Kind == study.Imported {
		unselected := func(m study.Member) bool { return len(m.SelectedBy) == 0 }
		return !slices.ContainsFunc(members, unselected)
	}
	return set.Kind == study.HardSet || set.Kind == study.Audited
}

// candidateOutcome is where a member of a hard set stands, given the study's outcomes.
func candidateOutcome(
	set study.Set, m study.Member, outcomes map[int64]ledger.Outcome,
) ledger.Outcome {
	o, decided := outcomes[m.Run]
	bothLabelled := o.Passed != label.Unknown && m.Passed != label.Unknown
	switch {
	case !decided && set.Kind == study.Imported:
		o.Status = ledger.Given
	case !decided:
		o.Status = ledger.Waiting
	case o.Status == ledger.Kept && bothLabelled && o.Passed != m.Passed:
		// The label that stands is not the one that the selectors were wrong about.
		o.Status = ledger.Relabelled
	case o.Status == ledger.Relabelled && o.Passed == m.Passed:
		// The run was mined after its label was mended.
		o.Status = ledger.Kept
	}
	return o
}

// KeptMembers leaves out the candidates that an audit has not kept, and warns of
// those that still wait for one. A set with none left is bad input.
func KeptMembers(
	tx *study.Tx, set study.Set, members []study.Member, warnings *finding.List,
) ([]study.Member, error) {
	outcomes, err := tx.Outcomes()
	if err != nil {
		return nil, err
	}
	counts := map[ledger.Status]int{}
	kept := slices.DeleteFunc(slices.Clone(members), func(m study.Member) bool {
		status := candidateOutcome(set, m, outcomes).Status
		counts[status]++
		return !status.InSet()
	})
	waiting := counts[ledger.Waiting] + counts[ledger.Split] + counts[ledger.Defect]
	switch {
	case len(kept) == 0 && waiting > 0:
		next := `rule on them with "overrule audit queue --set ` + set.Name + `"`
		if counts[ledger.Waiting] > 0 {
			next = `review them with "overrule audit run --set ` + set.Name + `", ` + next
		}
		return nil, bad.Errorf("the hard set %s holds only runs whose labels an audit has confirmed, and %d of "+
			"its %d candidates are still waiting: %s, or take them unaudited with --set %s",
			set.Name, waiting, len(members), next, set.Name+AllCandidates)
	case len(kept) == 0:
		return nil, bad.Errorf("the hard set %s is empty: the audit kept none of its %d candidates",
			set.Name, len(members))
	case waiting > 0:
		warnings.Addf(finding.AuditUnfinished,
			"%d of the %d candidates of %s wait for reviews or a person, and are not in the set",
			waiting, len(members), set.Name)
	}
	return kept, nil
}
