package report

import (
	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/document"
)

// addBasisWithTraps is addBasis for a result whose every figure takes in the traps, as the
// headline of score does not.
func addBasisWithTraps(b *document.Blocks, basis measure.Basis) {
	b.Sayf("Measured on %s", countsSentence(basis))
	if basis.Scope == measure.ScopePooled {
		b.Sayf(`These figures include %s (%s), so they differ from the headline of "overrule score", `+
			"which leaves traps out.", words.Counted(basis.Traps, "trap"), trapMeaning)
		basis.Scope = measure.ScopeRuns
	}
	addSentences(b, basisLimits(basis))
}

// addNeedOfLabels is the whole answer of a command that can do nothing with unlabelled runs.
func addNeedOfLabels(d *document.Document, cannot string, basis measure.Basis) {
	d.Sayf("%s without labels, which say whether each run really succeeded.", cannot)
	addBasis(&d.Details, basis)
	addCautions(&d.Blocks, d.Warnings)
	d.SuggestOnSameRuns("see how often each judge passes a run, and where they disagree", "score")
}
