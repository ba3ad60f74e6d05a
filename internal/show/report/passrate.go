package report

import (
	"slices"

	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/document"
)

// assumptions says what each correction of a pass rate takes for granted.
var assumptions = map[measure.Correction]string{
	measure.RoganGladen: "Rogan-Gladen takes the judge's FPR and TPR to hold for the unlabelled " +
		"runs. If the labelled runs are a random sample of the same runs, " +
		"--method ppi is more precise.",
	measure.PPI: "PPI++ takes the labelled runs to be a random sample of the same runs.",
}

// PassRates shows the corrected pass rate beside the judge's own.
func PassRates(p *measure.PassRates, confidence float64) *document.Document {
	d := &document.Document{Value: p, Warnings: p.Warnings, Sheet: passRateSheet(p)}
	t := document.NewTable(1, "judge", "true pass rate", "judge passed", "FPR", "TPR", "answered")
	for _, j := range p.Judges {
		if j.PassRate == nil {
			d.Sayf("%s gives no estimate: %s.", j.Name, j.Refusal)
		} else {
			d.Sayf("By %s, the true pass rate of the unlabelled runs is %s.",
				j.Name, estimateInWords(j.PassRate))
		}
		t.AddRow(j.Name, estimateText(j.PassRate), estimateText(j.Judged),
			estimateText(j.Labelled.FPR), estimateText(j.Labelled.TPR), words.Number(j.Answered))
	}
	d.Sayf("%s, corrected with %s.",
		words.Counted(p.Unlabelled, "unlabelled run"), words.Counted(p.Labelled, "labelled run"))
	for _, j := range p.Judges {
		if seen := p.Labelled - j.Labelled.Runs; seen > 0 {
			d.Sayf("%s was fitted on %s of those, so its correction rests on the other %s.",
				j.Name, words.Number(seen), words.Number(j.Labelled.Runs))
		}
	}
	if p.Traps > 0 {
		d.Add(document.Paragraph(trapsLeftOut(p.Traps)))
	}
	d.Add(t, document.Note(intervalKey(confidence)+" "+assumptions[p.Method]))
	return d
}

func passRateSheet(p *measure.PassRates) *document.Sheet {
	sheet := document.NewSheet(slices.Concat(
		[]string{"judge", "method"},
		estimateHeader("pass_rate", "judged_pass_rate", "fpr", "tpr"),
		[]string{"answered", "refusal"},
	)...)
	for _, j := range p.Judges {
		sheet.AddRow(slices.Concat(
			[]any{j.Name, string(p.Method)},
			estimateCells(j.PassRate, j.Judged, j.Labelled.FPR, j.Labelled.TPR),
			[]any{j.Answered, j.Refusal},
		)...)
	}
	return sheet
}
