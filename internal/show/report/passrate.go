package report

import (
	"fmt"
	"slices"

	"github.com/overrule/overrule/internal/measure"
)

var corrections = map[measure.Correction]string{
	measure.RoganGladen: "Rogan-Gladen takes the judge's FPR and TPR to hold for the unlabelled runs. If the labelled runs are a random sample of the same runs, --method ppi is more precise.",
	measure.PPI:         "PPI++ takes the labelled runs to be a random sample of the same runs.",
}

// PassRates shows the corrected pass rate beside the judge's own.
func PassRates(p *measure.PassRates, confidence float64) *Document {
	doc := &Document{Value: p, Warnings: p.Warnings, Sheet: &Sheet{
		Header: slices.Concat([]string{"judge", "method"}, estimateHeader("pass_rate", "judged_pass_rate", "fpr", "tpr"), []string{"answered", "refusal"}),
	}}
	figures := &Table{Header: []string{"judge", "true pass rate", "judge passed", "FPR", "TPR", "answered"}, Labels: 1}
	for _, j := range p.Judges {
		if j.PassRate == nil {
			doc.Sayf("%s gives no estimate: %s.", j.Name, j.Refusal)
		} else {
			doc.Sayf("By %s, the true pass rate of the unlabelled runs is %s.", j.Name, Between(j.PassRate))
		}
		figures.Rows = append(figures.Rows, []string{j.Name, Estimate(j.PassRate), Estimate(j.Judged), Estimate(j.Labelled.FPR), Estimate(j.Labelled.TPR), Number(j.Answered)})
		doc.Sheet.Rows = append(doc.Sheet.Rows, slices.Concat([]any{j.Name, string(p.Method)},
			estimateCells(j.PassRate, j.Judged, j.Labelled.FPR, j.Labelled.TPR), []any{j.Answered, j.Refusal}))
	}
	doc.Sayf("%s, corrected with %s.", Counted(p.Unlabelled, "unlabelled run"), Counted(p.Labelled, "labelled run"))
	if p.Traps > 0 {
		doc.Sayf("Left out: %s.", Counted(p.Traps, "trap"))
	}
	doc.Add(figures, Note(intervalNote(confidence)+" "+corrections[p.Method]))
	return doc
}

// TrainingSet says what went into a training set.
func TrainingSet(s *measure.TrainingSet) *Document {
	doc := &Document{Value: s, Warnings: s.Warnings, Sheet: &Sheet{
		Header: slices.Concat([]string{"judge", "passed_by_label", "passed_by_judge", "failed", "no_verdict", "set_aside"}, estimateHeader("failed_share")),
		Rows:   [][]any{slices.Concat([]any{s.Judge, s.ByLabel, s.ByJudge, s.Failed, s.NoVote, s.SetAside}, estimateCells(s.FailedShare))},
	}}
	doc.Add(Paragraph(TrainingSentence(s)))
	return doc
}

// TrainingSentence is the same in one line.
func TrainingSentence(s *measure.TrainingSet) string {
	share := "unknown"
	if s.FailedShare != nil {
		share = Between(s.FailedShare)
	}
	return fmt.Sprintf("The set has %s: %s passed by their label and %s by %s. Its expected share of failed runs is %s.",
		Counted(len(s.Rows), "run"), Number(s.ByLabel), Number(s.ByJudge), s.Judge, share)
}
