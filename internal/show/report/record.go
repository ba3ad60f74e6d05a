package report

import (
	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/recorder/episode"
	"github.com/overrule/overrule/internal/show/document"
)

// Recorded shows what each agent's episodes gave.
func Recorded(r *episode.Result) *document.Document {
	header := []string{"agent", "planned", "added", "pass", "fail", "unlabelled", "unusable"}
	d := &document.Document{Value: r, Warnings: r.Warnings, Sheet: document.NewSheet(header...)}
	t := document.NewTable(1, header...)
	var added, inBatch int
	for _, a := range r.Agents {
		counts := numbers(a.Planned, a.Added, a.Pass, a.Fail, a.Unlabelled, a.Unusable)
		t.AddRow(append([]string{a.Agent}, counts...)...)
		d.Sheet.AddRow(a.Agent, a.Planned, a.Added, a.Pass, a.Fail, a.Unlabelled, a.Unusable)
		added += a.Added
		inBatch += a.Pass + a.Fail + a.Unlabelled
	}
	d.Sayf("Recorded %s under pass rule %d.", words.Counted(added, "run"), r.Rule)
	if earlier := inBatch - added; earlier > 0 {
		d.Sayf("The batch held %s already. To play them again, name a new one with --batch.",
			words.Number(earlier))
	}
	d.Add(t)
	if len(r.Unusable) > 0 {
		d.Headingf("Unusable episodes")
	}
	for _, lost := range r.Unusable {
		d.Sayf("%s: %s", lost.ID, lost.Detail)
	}
	return d
}
