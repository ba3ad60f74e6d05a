package measure

import (
	"maps"
	"regexp"

	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
)

// Relation says how two judges are one judge with one thing changed.
type Relation string

// The relations.
const (
	RelationClaim   Relation = "claim"   // one is shown the agent's claim and the other is not
	RelationEffort  Relation = "effort"  // they differ in reasoning effort alone
	RelationEarlier Relation = "earlier" // they are two identities of one name
)

// effortSuffix is all that a table from a file can say of a judge's effort.
var effortSuffix = regexp.MustCompile(`(?i)[-_:/@ ](low|medium|high|xhigh)([-_ ]effort)?$`)

func relationOf(a, b *table.Judge) Relation {
	switch {
	case hides(a.Name, b.Name) || hides(b.Name, a.Name):
		return RelationClaim
	case a.Model == "" && b.Model == "" && withoutEffort(a.Name) == withoutEffort(b.Name):
		return RelationEffort
	case a.Name.Present() == b.Name.Present():
		return RelationEarlier
	case a.Model != "" && differOnlyInEffort(a, b):
		return RelationEffort
	}
	return ""
}

// hides reports whether one name is the other with the claim hidden. It is false for
// earlier identities, which may differ in more than the claim.
func hides(hidden, shown verdict.Name) bool {
	return !shown.ClaimHidden() && !shown.HasVersion() && hidden == shown.WithClaimHidden()
}

func withoutEffort(name verdict.Name) string {
	return effortSuffix.ReplaceAllString(name.String(), "")
}

func differOnlyInEffort(a, b *table.Judge) bool {
	if a.Effort == b.Effort || a.Model != b.Model || a.Kind != b.Kind {
		return false
	}
	aSettings, bSettings := maps.Clone(a.Settings), maps.Clone(b.Settings)
	delete(aSettings, "effort")
	delete(bSettings, "effort")
	return a.ClaimHidden == b.ClaimHidden && maps.Equal(aSettings, bSettings)
}
