package report

import (
	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/recorder/episode"
	"github.com/overrule/overrule/internal/show/document"
	"github.com/overrule/overrule/internal/study"
	"github.com/overrule/overrule/internal/workspace"
)

// Recorded shows what each agent's episodes gave.
func Recorded(r *episode.Result, stage workspace.Stage) *document.Document {
	header := []string{"agent", "planned", "added", "pass", "fail", "unlabelled", "unusable"}
	d := &document.Document{Value: r, Warnings: r.Warnings, Sheet: document.NewSheet(header...)}
	t := document.NewTable(1,
		"agent", "asked for", "new", "succeeded", "failed", "no label", "unusable")
	var added, inBatch int
	for _, a := range r.Agents {
		counts := numbers(a.Planned, a.Added, a.Pass, a.Fail, a.Unlabelled, a.Unusable)
		t.AddRow(append([]string{a.Agent}, counts...)...)
		d.Sheet.AddRow(a.Agent, a.Planned, a.Added, a.Pass, a.Fail, a.Unlabelled, a.Unusable)
		added += a.Added
		inBatch += a.Pass + a.Fail + a.Unlabelled
	}
	d.Sayf("Recorded %s.", words.Counted(added, "run"))
	if earlier := inBatch - added; earlier > 0 {
		d.Sayf("The study had %s already, which the table counts too. "+
			"To record anew, give --batch a new name.", words.Counted(earlier, "run"))
	}
	addFirstRows(d, t, "agent")
	d.Notef("Each task's checker gave the label.")
	d.Details.Notef("%s", passRules[r.Rule])
	addUnusable(d, r.Unusable)
	if inBatch > 0 {
		claims := []string{"claims"}
		if r.Batch != "" {
			claims = append(claims, "--where", "batch="+r.Batch)
		}
		d.Suggest("see how often the agents wrongly claim success", claims...)
		suggestJudging(d, stage)
		d.Next = firstN(d.Next, 2)
	}
	return d
}

var passRules = map[label.Rule]string{
	1: "Under pass rule 1, a run that claims success on an unachievable task can still pass it.",
	2: "Under pass rule 2, a run that claims success on an unachievable task fails it.",
}

func addUnusable(d *document.Document, unusable []study.UnusableEpisode) {
	const most = 3
	if len(unusable) > 0 {
		d.Sayf("%s gave no usable run:", words.Counted(len(unusable), "attempt"))
	}
	for i, lost := range unusable {
		blocks := &d.Blocks
		if i >= most {
			blocks = &d.Details
		}
		blocks.Sayf("%s: %s", lost.ID, lost.Detail)
	}
}
