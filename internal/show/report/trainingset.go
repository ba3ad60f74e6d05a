package report

import (
	"fmt"

	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/document"
)

// TrainingSet says what went into a training set.
func TrainingSet(s *measure.TrainingSet) *document.Document {
	sheet := document.NewSheet(
		"judge", "passed_by_label", "passed_by_judge", "failed", "no_verdict", "set_aside")
	sheet.Header = append(sheet.Header, estimateHeader("failed_share")...)
	row := []any{s.Judge, s.ByLabel, s.ByJudge, s.Failed, s.NoVote, s.SetAside}
	sheet.AddRow(append(row, estimateCells(s.FailedShare)...)...)
	d := &document.Document{Value: s, Warnings: s.Warnings, Sheet: sheet}
	d.Add(document.Paragraph(TrainingSentence(s)))
	return d
}

// TrainingSentence says the same as TrainingSet in one line.
func TrainingSentence(s *measure.TrainingSet) string {
	share := unknown
	if s.FailedShare != nil {
		share = "estimated at " + estimateInWords(s.FailedShare) + assuming(s.Assumptions)
	}
	return fmt.Sprintf("The set has %s: %s passed by their label and %s by the verdict of %s. "+
		"The share of them that really failed is %s.",
		words.Counted(len(s.Rows), "run"), words.Number(s.ByLabel), words.Number(s.ByJudge),
		s.Judge, share)
}
