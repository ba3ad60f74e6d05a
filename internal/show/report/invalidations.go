package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/overrule/overrule/internal/study"
)

// Invalidated shows the trials that were set aside, or that a dry run would set aside.
func Invalidated(inv study.Invalidation, dryRun bool) *Document {
	trials := Counted(inv.Trials, "trial")
	if dryRun {
		return invalidations("This would set aside "+trials+". Nothing was changed.", inv)
	}
	return invalidations(fmt.Sprintf(
		"Set aside %s, now due again. To undo it: overrule invalidate --undo %d", trials, inv.Number), inv)
}

// Restored shows an invalidation that was undone.
func Restored(inv study.Invalidation) *Document {
	return invalidations("Restored "+Counted(inv.Trials, "trial")+
		". Where one has been judged anew since, the newer verdict counts.", inv)
}

// Invalidations lists all that were made.
func Invalidations(all []study.Invalidation) *Document {
	return invalidations(Counted(len(all), "invalidation")+".", all...)
}

func invalidations(headline string, all ...study.Invalidation) *Document {
	doc := &Document{Value: struct {
		Invalidations []study.Invalidation `json:"invalidations"`
	}{all}}
	doc.Add(Paragraph(headline))
	t := &Table{Header: []string{"number", "made", "undone", "trials", "reason"}, Labels: 5}
	for _, inv := range all {
		var number, undone string
		var trials []string
		if inv.Number > 0 {
			number = fmt.Sprint(inv.Number)
		}
		if inv.UndoneAt != nil {
			undone = inv.UndoneAt.Format(time.RFC3339)
		}
		for _, name := range slices.Sorted(maps.Keys(inv.ByJudge)) {
			trials = append(trials, Number(inv.ByJudge[name])+" of "+name)
		}
		t.Rows = append(t.Rows, []string{number, inv.At.Format(time.RFC3339), undone, strings.Join(trials, ", "), inv.Reason})
	}
	if len(all) > 0 {
		doc.Add(t)
	}
	return doc
}
