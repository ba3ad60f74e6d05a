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
	trials := trialsOf(inv)
	if dryRun {
		d := invalidations("This would set aside the verdicts of "+trials+". Nothing was changed.", inv)
		d.SuggestAgain("set them aside")
		return d
	}
	d := invalidations("Set aside the verdicts of "+trials+
		". They are kept, but count as missing until they are judged again.", inv)
	d.SuggestOnSameRuns("see what judging them again would cost", "judge", "--dry-run")
	d.Suggest("undo this", "invalidate", "--undo", fmt.Sprint(inv.Number))
	return d
}

// Restored shows an invalidation that was undone.
func Restored(inv study.Invalidation) *document.Document {
	d := invalidations("Restored the verdicts of "+trialsOf(inv)+
		". Where one has been judged again since, the newer verdict counts.", inv)
	d.Suggest("see the figures with them", "score")
	return d
}

// Invalidations lists all that were made.
func Invalidations(all []study.Invalidation) *document.Document {
	if len(all) == 0 {
		return invalidations("No verdicts have been set aside.", all...)
	}
	d := invalidations("The study has "+words.Counted(len(all), "invalidation")+".", all...)
	// The list is what was asked for.
	d.Add(d.Details...)
	d.Details = nil
	return d
}

func trialsOf(inv study.Invalidation) string {
	const mostNamed = 3
	judges := sortedKeys(inv.ByJudge)
	switch trials := words.Counted(inv.Trials, "trial"); {
	case len(judges) == 0:
		return trials
	case len(judges) > mostNamed:
		return trials + " of " + words.Counted(len(judges), "judge")
	default:
		return trials + " of " + words.List(judges)
	}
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
	addIfRows(&d.Details, t)
	return d
}
