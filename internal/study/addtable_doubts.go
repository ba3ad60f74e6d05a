package study

import (
	"cmp"
	"slices"

	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
)

// addDoubts answers only the earlier doubts on what the table has columns for.
func (a *tableAdder) addDoubts() error {
	t, findings := a.t, slices.Concat(a.t.Warnings, a.Warnings)
	runs := ImportedRuns{finding.Unmatched: a.unmatched, finding.Keys: a.runs}
	for row, id := range a.runs {
		runs.Add(id, t.Passed[row] != label.Unknown)
	}
	isAbout := func(subject finding.Subject) bool {
		isAbout := func(f finding.Finding) bool { return f.Subject == subject }
		return slices.ContainsFunc(findings, isAbout)
	}
	for subject, given := range map[finding.Subject]bool{
		finding.Claims: t.Claim != nil, finding.Weights: t.Weighted(), finding.Verdicts: false,
	} {
		if given || isAbout(subject) {
			runs[subject] = a.runs
		}
	}
	for _, j := range t.Judges {
		if err := a.tx.clearDoubts(finding.Verdicts, j.Name.String(), a.runs); err != nil {
			return err
		}
		if j.Outdated {
			runs[finding.Verdicts] = a.runs
			findings = append(findings, finding.Newf(finding.JudgeOutdated,
				"%s had changed since these verdicts, in the study that they were exported from",
				j.Name).KeptAs(finding.Verdicts).About(j.Name.String()))
		}
	}
	return a.tx.SetDoubts(findings, runs)
}

// addFits keeps the tasks that an export says a judge was fitted on.
func (a *tableAdder) addFits() error {
	stored, err := a.tx.Fits()
	for _, j := range a.t.Judges {
		if err != nil || !j.Fit.Any() {
			continue
		}
		identity := cmp.Or(j.Identity, verdict.ImportedIdentity(j.Name.String()))
		fit, tuned := Fit{Kind: ImportedFit, Subject: identity}, Fit{Kind: PromptFit, Subject: identity}
		fittedHere := false
		for _, earlier := range stored {
			switch {
			case earlier.Subject != identity || earlier.Kind == PromptFit:
			case earlier.Kind == ImportedFit:
				fit.On = earlier.On
			default:
				fittedHere = true
			}
		}
		for row := range a.runs {
			task := cmp.Or(a.t.Value(table.TaskID, row), a.t.ID.At(row))
			if j.Fit.TunedOn(row) {
				tuned.On.Tasks = append(tuned.On.Tasks, task)
			} else if j.Fit.Saw(row) {
				fit.On.Tasks = append(fit.On.Tasks, task)
			}
		}
		slices.Sort(fit.On.Tasks)
		fit.On.Tasks = slices.Compact(fit.On.Tasks)
		// The study's own export brings no fit that it lacks.
		if !fittedHere && fit.On.Tasks != nil {
			err = a.tx.SetFit(fit)
		}
		if err == nil && tuned.On.Tasks != nil {
			err = a.tx.ExtendFit(tuned)
		}
	}
	return err
}
