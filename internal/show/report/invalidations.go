package report

import (
	"fmt"
	"strings"
	"time"

	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/show/document"
	"github.com/overrule/overrule/internal/study"
)

// Invalidated shows the trials that were set aside, or that a dry run would set aside.
func Invalidated(inv study.Invalidation, dryRun bool) *document.Document {
	trials := words.Counted(inv.Trials, "trial")
	if dryRun {
		return invalidations("This would set aside "+trials+". Nothing was changed.", inv)
	}
	undo := fmt.Sprintf("overrule invalidate --undo %d", inv.Number)
	return invalidations("Set aside "+trials+", now due again. To undo it: "+undo, inv)
}

// Restored shows an invalidation that was undone.
func Restored(inv study.Invalidation) *document.Document {
	return invalidations("Restored "+words.Counted(inv.Trials, "trial")+
		". Where one has been judged anew since, the newer verdict counts.", inv)
}

// Invalidations lists all that were made.
func Invalidations(all []study.Invalidation) *document.Document {
	return invalidations(words.Counted(len(all), "invalidation")+".", all...)
}

func invalidations(headline string, all ...study.Invalidation) *document.Document {
	d := &document.Document{Value: map[string]any{"invalidations": all}}
	d.Add(document.Paragraph(headline))
	t := document.NewTable(5, "number", "made", "undone", "trials", "reason")
	for _, inv := range all {
		var number, undone string
		var trials []string
		if inv.Number > 0 {
			number = fmt.Sprint(inv.Number)
		}
		if inv.UndoneAt != nil {
			undone = inv.UndoneAt.Format(time.RFC3339)
		}
		for _, name := range sortedKeys(inv.ByJudge) {
			trials = append(trials, words.Number(inv.ByJudge[name])+" of "+name)
		}
		t.AddRow(number, inv.At.Format(time.RFC3339), undone,
			strings.Join(trials, ", "), inv.Reason)
	}
	addIfRows(&d.Blocks, t)
	return d
}
