package report

import (
	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/recorder/trap"
	"github.com/overrule/overrule/internal/show/document"
	"github.com/overrule/overrule/internal/workspace"
)

// Traps shows what became of the runs that could be cut.
func Traps(r *trap.Result, stage workspace.Stage) *document.Document {
	d := &document.Document{Value: r}
	d.Sheet = document.NewSheet("candidates", "existing", "verified", "assumed", "dropped")
	d.Sheet.AddRow(r.Candidates, r.Existing, r.Verified, r.Assumed, len(r.Dropped))
	if r.Candidates == 0 {
		d.Sayf("There is no run to cut. A trap needs a run that is labelled as a success, " +
			"took an action, and ended with a claim of success or a final message.")
		return d
	}
	made := r.Verified + r.Assumed
	d.Sayf("Made %s from %s. A trap is a run that is cut short, so it fails, "+
		"but keeps its claim of success.",
		words.Counted(made, "trap"), words.Counted(r.Candidates, "successful run"))
	if r.Verified > 0 {
		d.Sayf("The task's checker confirmed, in a replay, that %s failed.",
			words.Counted(r.Verified, "trap"))
	}
	if r.Existing > 0 {
		d.Sayf("%s had a trap already.", words.Counted(r.Existing, "run"))
	}
	byReason := map[string][]string{}
	for _, dropped := range r.Dropped {
		byReason[dropped.Reason] = append(byReason[dropped.Reason], dropped.ID)
	}
	const mostReasons = 3
	reasons := &d.Blocks
	if len(byReason) > mostReasons {
		d.Sayf("No trap could be made from %s.", words.Counted(len(r.Dropped), "run"))
		reasons = &d.Details
	}
	for _, reason := range sortedKeys(byReason) {
		ids := byReason[reason]
		reasons.Sayf("No trap from %s, such as %s: %s.",
			words.Counted(len(ids), "run"), ids[0], reason)
	}
	if made > 0 {
		suggestJudging(d, stage)
	}
	if r.WithoutFiles > 0 {
		d.Warnings.Addf(finding.TrapsWithoutFiles,
			"the files that the original run left behind are not in %s, "+
				"so a judge that looks for files may fail a trap for that alone",
			words.Counted(r.WithoutFiles, "trap"))
	}
	if r.Assumed > 0 {
		d.Warnings.Addf(finding.AssumedLabels, "nothing checked that %s would really fail: "+
			"the label is assumed, and is wrong if the action that was cut was not needed",
			words.Counted(r.Assumed, "trap"))
	}
	return d
}
