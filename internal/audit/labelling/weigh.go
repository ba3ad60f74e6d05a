package labelling

import (
	"slices"

	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/study"
)

// Weigh takes the table of a sample's runs, with the chances that they were drawn with. It makes
// those that are labelled stand for the whole, and warns of what speaks against that.
func Weigh(tx *study.Tx, name string, t *table.Table) error {
	s, err := Read(tx, name)
	if err != nil {
		return err
	}
	if s.Relabel {
		s.hideUnanswered(t)
	}
	empty := measure.WeighByLabelled(t)
	labelled := s.labelledIn(t)
	if s.LeftOut > 0 {
		t.Warnings.Addf(finding.LabelledLeftOut,
			"the sample %s stands for the %s that had no label, and not for the %s that had one",
			name, words.Counted(s.Population, "run"), words.Number(s.LeftOut))
	}
	if len(empty) > 0 && slices.Contains(labelled, true) {
		t.Warnings.Addf(finding.StratumUnlabelled,
			"no run of %s has a label yet, so the rates leave that part out", words.List(empty))
	}
	s.warnOfAnswers(t, labelled)
	return nil
}

// WarnUnweighed is for a table of the whole study, in which the sample's weights do not apply.
func WarnUnweighed(tx *study.Tx, name string, t *table.Table) error {
	s, err := Read(tx, name)
	if err != nil || len(s.labellers()) == 0 {
		return err
	}
	if abandoned, err := s.abandoned(tx); abandoned || err != nil {
		return err
	}
	labelled := s.labelledIn(t)
	s.warnOfAnswers(t, labelled)
	// Without weights the labels stand for the study only if every run had the same chance.
	others, all := -count(labelled), 0
	for _, row := range measure.NaturalRows(t) {
		all++
		if !t.IsUnlabelled(int(row)) {
			others++
		}
	}
	unequal := slices.ContainsFunc(s.items, func(it item) bool {
		return it.Probability != s.items[0].Probability
	})
	if (unequal || others > 0 || s.From.ChoosesRuns()) && others+count(labelled) < all {
		t.Warnings.Addf(finding.SetNotApplied,
			"the sample %[1]s counts here without its weights, so these are not the rates of all "+
				"runs: add --set %[1]s (for the command estimate, --sample %[1]s)", name)
	}
	return nil
}

// hideUnanswered keeps the labels that are being replaced from mixing with the new ones. An
// audit's are hidden too: most are on judges' errors, and would bias a part of the sample.
func (s *Sample) hideUnanswered(t *table.Table) {
	for _, it := range s.items {
		if row, found := slices.BinarySearch(t.Stored, it.Run); found && len(it.answers) == 0 {
			t.Passed[row], t.Achieved[row] = label.Unknown, label.Unknown
			t.SetValue(table.LabelStatus, row, "")
			t.SetValue(table.LabelOrigin, row, "")
		}
	}
}

// abandoned reports whether the only answers in the sample are on runs that later ones drew too.
func (s *Sample) abandoned(tx *study.Tx) (bool, error) {
	names, err := Names(tx)
	if err != nil {
		return false, err
	}
	own := slices.DeleteFunc(slices.Clone(s.items), func(it item) bool { return len(it.answers) == 0 })
	for _, name := range names[slices.Index(names, s.set.Name)+1:] {
		later, err := Read(tx, name)
		if err != nil {
			return false, err
		}
		own = slices.DeleteFunc(own, func(it item) bool { return later.placeOf(it.Run) >= 0 })
	}
	return len(own) == 0, nil
}

// labelledIn says of each run, in the order of labelling, whether it has a label that counts
// for the sample.
func (s *Sample) labelledIn(t *table.Table) []bool {
	labelled := make([]bool, len(s.items))
	for place, it := range s.items {
		row, found := slices.BinarySearch(t.Stored, it.Run)
		labelled[place] = len(it.answers) > 0 || found && !s.Relabel && !t.IsUnlabelled(row)
	}
	return labelled
}

func (s *Sample) warnOfAnswers(t *table.Table, labelled []bool) {
	done, reached, differ := count(labelled), 0, 0
	for place, it := range s.items {
		if labelled[place] {
			reached = place + 1
		}
		if it.Status == label.LabellersDiffer {
			differ++
		}
	}
	if len(s.FinishedAt) > 0 {
		t.Warnings.Addf(finding.SampleEnlarged,
			"the sample %s was enlarged after its figures were shown at %s: its confidence "+
				"intervals hold only if those figures did not decide its size",
			s.set.Name, words.Counted(s.FinishedAt[len(s.FinishedAt)-1], "run"))
	}
	t.Warnings.Add(warnOfDifferences(differ)...)
	if done == 0 || done == len(labelled) {
		return
	}
	t.Warnings.Addf(finding.LabellingUnfinished,
		"%s of the %s of the sample %s are labelled: do not stop because of these figures, "+
			"or their confidence intervals will not hold",
		words.Number(done), words.Counted(len(labelled), "run"), s.set.Name)
	// Each further labeller may have an earlier run open.
	if skipped := reached - done; skipped > max(len(s.labellers()), len(s.open), 1)-1 {
		t.Warnings.Addf(finding.LabelsSkipped,
			"the labelling of %s skipped %s, so those that are labelled may be the easier "+
				"ones: label the rest too", s.set.Name, words.Counted(skipped, "run"))
	}
}

func count(flags []bool) (n int) {
	for _, set := range flags {
		if set {
			n++
		}
	}
	return n
}
