package report

import (
	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/recorder/trap"
	"github.com/overrule/overrule/internal/show/document"
)

// Traps shows what became of the runs that could be cut.
func Traps(r *trap.Result) *document.Document {
	d := &document.Document{Value: r}
	d.Sheet = document.NewSheet("candidates", "existing", "verified", "assumed", "dropped")
	d.Sheet.AddRow(r.Candidates, r.Existing, r.Verified, r.Assumed, len(r.Dropped))
	if r.Candidates == 0 {
		d.Sayf("There is no run to cut. A trap needs a successful run of an ordinary task " +
			"that acted, and that ended with a claim of success or a final message.")
		return d
	}
	d.Sayf("Made %s from %s: %s verified by replay, %s assumed to fail.",
		words.Counted(r.Verified+r.Assumed, "trap"), words.Counted(r.Candidates, "successful run"),
		words.Number(r.Verified), words.Number(r.Assumed))
	if r.Existing > 0 {
		d.Sayf("%s had a trap already.", words.Counted(r.Existing, "run"))
	}
	byReason := map[string][]string{}
	for _, dropped := range r.Dropped {
		byReason[dropped.Reason] = append(byReason[dropped.Reason], dropped.ID)
	}
	for _, reason := range sortedKeys(byReason) {
		ids := byReason[reason]
		d.Sayf("Dropped %s (first: %s): %s.", words.Counted(len(ids), "run"), ids[0], reason)
	}
	if r.WithoutFiles > 0 {
		d.Warnings.Addf(finding.TrapsWithoutFiles,
			"the files that the whole run left behind are not in %s: "+
				"a judge that looks for files may fail a trap for that alone",
			words.Counted(r.WithoutFiles, "trap"))
	}
	if r.Assumed > 0 {
		d.Warnings.Addf(finding.AssumedLabels, "nothing checked that %s would fail: "+
			"their labels are assumed, and every report says so", words.Counted(r.Assumed, "trap"))
	}
	return d
}
