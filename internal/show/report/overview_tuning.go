package report

import (
	"strings"

	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/show/document"
)

func (o *overview) tuning() *document.Section {
	s := newSection("tuning", "Tuning", "Prompts that were tuned here")
	if len(o.Tuned) == 0 {
		return s
	}
	s.Sayf("These judges have a prompt that was written from the calibration tasks, so all their "+
		"figures leave those out. The test tasks have had %s in all.", words.Counted(o.TestUses, "use"))
	t := document.NewTable(3, "judge", "against the old prompt", "tried on",
		"runs", "FPR change", "TPR change", "earlier uses")
	for _, j := range o.Tuned {
		if j.Trial == nil {
			t.AddRow(o.names.Short(j.Name), "not tried in this form", "", "", "", "", "")
			continue
		}
		t.AddRow(o.names.Short(j.Name), strings.ReplaceAll(string(j.Trial.Outcome), "_", " "),
			Time(j.At), words.Number(j.Trial.Runs), difference(j.Trial.FPR), difference(j.Trial.TPR),
			words.Number(*j.EarlierTestUses))
	}
	s.Add(t)
	s.Notef("Changes are new minus old in points, on the test tasks as they were then. " +
		"Each earlier use of those tasks makes a lucky result more likely.")
	return s
}
