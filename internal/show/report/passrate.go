package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/document"
)

// assumptions says what each correction of a pass rate takes for granted.
var assumptions = map[measure.Correction]string{
	measure.RoganGladen: "This assumes that the judge errs as often on the unlabelled runs as on " +
		"the labelled ones (the Rogan-Gladen method).",
	measure.PPI: "This assumes that the labelled runs are a random sample of the same runs " +
		"(the PPI++ method).",
}

// mostEstimates is how many judges the answer has. Its details have the others.
const mostEstimates = 3

// PassRates shows the corrected pass rate beside the judge's own.
func PassRates(p *measure.PassRates, confidence float64) *document.Document {
	d := &document.Document{Value: p, Warnings: p.Warnings, Sheet: passRateSheet(p)}
	if p.Warnings.Has(finding.NoLabels) {
		addNeedOfLabels(d, "A pass rate cannot be corrected")
		addPassRates(&d.Details, p, p.Judges, confidence)
		return withWarningColumn(d)
	}
	var estimated, refused []measure.PassRate
	for _, j := range p.Judges {
		if j.PassRate != nil {
			estimated = append(estimated, j)
		} else {
			refused = append(refused, j)
		}
	}
	judges := slices.Concat(estimated, refused)
	shown := firstN(judges, mostEstimates)
	addPassRates(&d.Blocks, p, shown, confidence)
	if others := judges[len(shown):]; len(others) > 0 {
		d.Notef("These are the first %d of %d judges.", len(shown), len(judges))
		d.Details.Headingf("The other judges")
		addPassRates(&d.Details, p, others, confidence)
	}
	addPassRateBasis(&d.Blocks, p, len(estimated) > 0)
	addCautionsAndAdvice(&d.Blocks, p.Warnings)
	for i, j := range judges {
		if i < len(shown) {
			addGroupPassRates(&d.Blocks, &d.Details, j)
		} else {
			addGroupPassRates(&d.Details, &d.Details, j)
		}
	}
	addCorrectionNotes(&d.Details, p)
	return withWarningColumn(d)
}

func addPassRates(
	b *document.Blocks, p *measure.PassRates, judges []measure.PassRate, confidence float64,
) {
	var names terminalNames
	t := document.NewTable(1, slices.Concat([]string{"judge"}, passRateHeader)...)
	for _, j := range judges {
		names.add(j.Name)
		if j.PassRate == nil {
			b.Sayf("%s gives no estimate: %s.", j.Name, j.Refusal)
		} else {
			b.Add(document.Paragraph(passRateSentence(p, j, confidence)))
		}
		t.AddRow(append([]string{names.short(j.Name)}, passRateCells(j)...)...)
	}
	b.Add(t, document.Note(ratesKey(confidence)))
	b.Add(names.legend...)
}

func addPassRateBasis(b *document.Blocks, p *measure.PassRates, estimated bool) {
	b.Sayf("There are %s to measure errors on, and %s to estimate for.",
		words.Counted(p.Labelled, "labelled run"), words.Counted(p.Unlabelled, "unlabelled run"))
	if estimated {
		b.Add(document.Paragraph(assumptions[p.Method]))
	}
	if p.ModelLabels > 0 {
		b.Add(document.Paragraph(modelLabelled(words.Counted(p.ModelLabels, "run"))))
	}
}

// addCorrectionNotes says what the correction leaves out, and how it counts a missing verdict.
func addCorrectionNotes(b *document.Blocks, p *measure.PassRates) {
	var notes []string
	for _, j := range p.Judges {
		if seen := p.Labelled - j.Labelled.Runs; seen > 0 {
			notes = append(notes, fmt.Sprintf("The correction of %s rests on %s of the labelled runs, "+
				"without the %s of the calibration tasks.",
				j.Name, words.Number(j.Labelled.Runs), words.Number(seen)))
		}
	}
	if p.Traps > 0 {
		notes = append(notes, trapsLeftOut(p.Traps))
	}
	if p.SetAside > 0 {
		notes = append(notes, "Left out: "+words.Counted(p.SetAside, "run")+" "+setAsideWords+".")
	}
	if slices.ContainsFunc(p.Judges, func(j measure.PassRate) bool { return j.Answered < j.Asked }) {
		notes = append(notes, "The correction counts a verdict that the judge failed to give as not "+
			"passed, on labelled and unlabelled runs alike. The other columns leave it out.")
	}
	if p.Method == measure.RoganGladen {
		notes = append(notes,
			"If the labelled runs are a random sample of the same runs, --method ppi is more precise.")
	}
	if len(notes) > 0 {
		b.Headingf("Notes")
		addSentences(b, notes)
	}
}

// passRateHeader is over passRateCells.
var passRateHeader = []string{"true pass rate", "uncorrected", "FPR", "TPR", "runs judged"}

func passRateCells(j measure.PassRate) []string {
	return []string{
		estimateText(j.PassRate), estimateText(j.Judged),
		estimateText(j.Labelled.FPR), estimateText(j.Labelled.TPR), words.Number(j.Answered),
	}
}

func passRateSentence(p *measure.PassRates, j measure.PassRate, confidence float64) string {
	runs := "the unlabelled runs"
	if j.Asked < p.Unlabelled {
		runs = "the " + words.Counted(j.Asked, "unlabelled run") + " that it judged"
	}
	// The other caveats are about its FPR, which this does not praise.
	caveats := slices.DeleteFunc(slices.Clone(j.Labelled.Caveats), func(c finding.Code) bool {
		return c != finding.JudgeOutdated
	})
	return fmt.Sprintf("Corrected for the errors of %s, the true pass rate of %s is %s%s.%s",
		j.Name, runs, estimateAtLevel(j.PassRate, confidence),
		assuming(j.Assumptions), caveatSentences("It", caveats))
}

// assuming ends a sentence with the conditions that it holds under, if there are any.
func assuming(conditions []string) string {
	if len(conditions) == 0 {
		return ""
	}
	return ", assuming that " + strings.Join(conditions, "; and that ")
}

func passRateSheet(p *measure.PassRates) *document.Sheet {
	sheet := document.NewSheet(slices.Concat(
		[]string{"judge", "method"},
		estimateHeader("pass_rate", "judged_pass_rate", "fpr", "tpr"),
		[]string{"answered", "refusal"},
	)...)
	for _, j := range p.Judges {
		sheet.AddRow(passRateRow(p.Method, j)...)
	}
	addGroupRows(sheet, p)
	return sheet
}

func passRateRow(method measure.Correction, j measure.PassRate) []any {
	return slices.Concat(
		[]any{j.Name, string(method)},
		estimateCells(j.PassRate, j.Judged, j.Labelled.FPR, j.Labelled.TPR),
		[]any{j.Answered, j.Refusal},
	)
}
