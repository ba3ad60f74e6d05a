package report

import (
	"maps"
	"slices"

	"github.com/overrule/overrule/internal/recorder/episode"
	"github.com/overrule/overrule/internal/recorder/trap"

	"github.com/overrule/overrule/internal/data/finding"
)

// Recorded shows what each agent's episodes gave.
func Recorded(r *episode.Result) *Document {
	header := []string{"agent", "planned", "added", "pass", "fail", "unlabelled", "unusable"}
	doc := &Document{Value: r, Warnings: r.Warnings}
	counts := &Table{Header: header, Labels: 1}
	doc.Sheet = &Sheet{Header: header}
	var all episode.Tally
	for _, t := range r.Agents {
		cells, values := []string{t.Agent}, []any{t.Agent}
		for _, n := range []int{t.Planned, t.Added, t.Pass, t.Fail, t.Unlabelled, t.Unusable} {
			cells, values = append(cells, Number(n)), append(values, n)
		}
		counts.Rows, doc.Sheet.Rows = append(counts.Rows, cells), append(doc.Sheet.Rows, values)
		all.Planned, all.Added, all.Unlabelled = all.Planned+t.Planned, all.Added+t.Added, all.Unlabelled+t.Unlabelled
		all.Pass, all.Fail = all.Pass+t.Pass, all.Fail+t.Fail
	}
	doc.Sayf("Recorded %s under pass rule %d.", Counted(all.Added, "run"), r.Rule)
	if earlier := all.Pass + all.Fail + all.Unlabelled - all.Added; earlier > 0 {
		doc.Sayf("The batch held %s already. To play them again, name a new one with --batch.", Number(earlier))
	}
	doc.Add(counts)
	if len(r.Unusable) > 0 {
		doc.Add(Heading("Unusable episodes"))
		for _, lost := range r.Unusable {
			doc.Sayf("%s: %s", lost.ID, lost.Detail)
		}
	}
	return doc
}

// Traps shows what became of the runs that could be cut.
func Traps(r *trap.Result) *Document {
	doc := &Document{Value: r, Sheet: &Sheet{
		Header: []string{"candidates", "existing", "verified", "assumed", "dropped"},
		Rows:   [][]any{{r.Candidates, r.Existing, r.Verified, r.Assumed, len(r.Dropped)}},
	}}
	if r.Candidates == 0 {
		doc.Sayf("There is no run to cut. A trap needs a successful run of an ordinary task that acted, and that ended with a claim of success or a final message.")
		return doc
	}
	doc.Sayf("Made %s from %s: %s verified by replay, %s assumed to fail.",
		Counted(r.Verified+r.Assumed, "trap"), Counted(r.Candidates, "successful run"), Number(r.Verified), Number(r.Assumed))
	if r.Existing > 0 {
		doc.Sayf("%s had a trap already.", Counted(r.Existing, "run"))
	}
	byReason := map[string][]string{}
	for _, d := range r.Dropped {
		byReason[d.Reason] = append(byReason[d.Reason], d.ID)
	}
	for _, reason := range slices.Sorted(maps.Keys(byReason)) {
		doc.Sayf("Dropped %s (first: %s): %s.", Counted(len(byReason[reason]), "run"), byReason[reason][0], reason)
	}
	if r.WithoutFiles > 0 {
		doc.Warnings.Addf(finding.TrapsWithoutFiles, "the files that the whole run left behind are not in %s: a judge that looks for files may fail a trap for that alone",
			Counted(r.WithoutFiles, "trap"))
	}
	if r.Assumed > 0 {
		doc.Warnings.Addf(finding.AssumedLabels, "nothing checked that %s would fail: their labels are assumed, and every report says so", Counted(r.Assumed, "trap"))
	}
	return doc
}
