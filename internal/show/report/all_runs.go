package report

import (
	"fmt"
	"slices"

	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/document"
)

// addBasisWithTraps is addBasis for a result whose every figure takes in the traps, as the
// headline of score does not.
func addBasisWithTraps(b *document.Blocks, basis measure.Basis) {
	b.Sayf("Measured on %s", countsSentence(basis))
	if basis.Scope == measure.ScopePooled {
		b.Sayf("%s", trapsIncluded(basis.Traps))
		basis.Scope = measure.ScopeRuns
	}
	addSentences(b, basisLimits(basis))
}

func trapsIncluded(traps int) string {
	return fmt.Sprintf(`These figures include %s (%s), so they differ from the headline of `+
		`"overrule score", which leaves traps out.`, words.Counted(traps, "trap"), trapMeaning)
}

// markStated keeps a brief result from repeating, as warnings, the caveats that it has given a judge.
func markStated(d *document.Document, judge string, caveats []finding.Code) {
	for _, w := range d.Warnings {
		if w.Judge == judge && slices.Contains(caveats, w.Code) {
			d.Stated.Add(w)
		}
	}
}

// addNeedOfLabels is the whole answer of a command that can do nothing with unlabelled runs.
func addNeedOfLabels(d *document.Document, cannot string) {
	d.Sayf("%s without labels, which say whether each run really succeeded.", cannot)
	addCautionsAndAdvice(&d.Blocks, d.Warnings)
	d.Stated = slices.Concat(d.Warnings.Only(finding.NoLabels), d.Warnings.Only(finding.NoCommonRuns))
	d.SuggestOnSameRuns("see how often each judge passes a run, and where they disagree", "score")
}
