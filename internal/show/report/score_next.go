package report

import (
	"slices"

	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/document"
)

// Standing is what the step after a measurement depends on, beyond its scores.
type Standing struct {
	InStudy bool
	// Sample is the study's latest sample for labelling, if it has one.
	Sample string
}

// SuggestAfterScores adds the step that follows score or report.
func SuggestAfterScores(d *document.Document, s *measure.Scores, at Standing) {
	outdated := s.Warnings.Only(finding.JudgeOutdated)
	switch {
	case len(s.Judges) == 0:
		if at.InStudy {
			d.Suggest("see how to have an LLM judge these runs", "judge", "--help")
		}
	case s.WithoutLabels != nil:
		// For a file, the warning that no run has a label says what to do.
		if at.InStudy {
			suggestLabelling(d, at.Sample)
			d.Stated.Add(s.Warnings.Only(finding.NoLabels)...)
		}
	case at.InStudy && len(outdated) > 0 && outdated[0].Judge != "":
		suggestJudgingAgain(d, outdated[0].Judge)
	default:
		errs := func(j ratedJudge) bool {
			return j.score.Name != verdict.SelfReport && j.score.All.FP+j.score.All.FN > 0
		}
		judges := headlineOf(s).judges
		if i := slices.IndexFunc(judges, errs); i >= 0 {
			d.SuggestOnSameRuns("see a judge's mistakes", "errors", judges[i].score.Name)
		}
	}
}

// suggestJudgingAgain is for an outdated judge. Its name may have a version, which cannot be run.
func suggestJudgingAgain(d *document.Document, name string) {
	d.SuggestOnSameRuns("measure it as it is declared now",
		"judge", verdict.ParseReference(name).Present().String())
}

func suggestLabelling(d *document.Document, sample string) {
	if sample == "" {
		d.Suggest("find out, label a random sample of the runs in your browser", "label")
	} else {
		d.Suggest("go on labelling the sample that you drew", labelArgs(sample)...)
	}
}
