package measure

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/table"
)

// Checked is the result of looking for flaws in a measurement.
type Checked struct {
	// Findings has the errors first.
	Findings []finding.Finding `json:"findings"`
	Errors   int               `json:"errors"`
	Runs     int               `json:"runs"`
	Judges   int               `json:"judges"`
	Plan     *Adherence        `json:"plan,omitzero"`
	// Warnings are those about the input, which are not findings.
	Warnings finding.List `json:"-"`
}

// Checked is the findings that came with the scores.
func (s *Scores) Checked() *Checked {
	c := &Checked{Findings: s.Findings, Runs: s.Runs, Judges: len(s.Judges), Plan: s.Plan}
	for _, f := range s.Findings {
		c.Errors += oneIf(f.Severity == finding.Error)
	}
	c.Warnings = slices.DeleteFunc(slices.Clone(s.Warnings), func(w finding.Finding) bool {
		return slices.ContainsFunc(s.Findings, w.Same)
	})
	if c.Judges == 0 {
		c.Warnings.Addf(finding.NoVerdicts, "there are no verdicts, so only the runs and their labels were checked")
	}
	return c
}

// scoredJudge is a judge with the runs that it is measured on, and its figures there.
type scoredJudge struct {
	*table.Judge
	runs  *Runs
	slice *Slice
}

func (r *Runs) check(basis Basis, judges []scoredJudge, o ScoreOptions) []finding.Finding {
	slices.SortFunc(judges, func(a, b scoredJudge) int { return a.Name.Compare(b.Name) })
	findings := slices.Concat(
		r.trapPassed(),
		missingVerdicts(judges),
		unevenlyMissing(judges, basis.Confidence),
		r.splitOverlap(),
		r.evidenceDiffers(judges),
		flawedTrials(judges),
		invalidatedTrials(judges, o.Invalidated),
		r.passWithoutActions(),
		r.outsideSample(),
		doubtfulLabels(basis),
		r.mixedPassRules(),
		TaskWarnings(r.table),
		thinData(basis, judges),
		o.Plan.Warnings(),
	)
	slices.SortStableFunc(findings, func(a, b finding.Finding) int {
		return cmp.Compare(a.Severity, b.Severity)
	})
	return findings
}

func withExamples(examples []run.Key, f finding.Finding) finding.Finding {
	f.Examples = examples
	return f
}

// mostExamples is how many runs a finding names.
const mostExamples = 5

// examples counts the runs that test picks, and names the first few by key, which no row order changes.
func (r *Runs) examples(test rowTest) (count int, first []run.Key) {
	if test == nil {
		return 0, nil
	}
	for row := range r.each() {
		if !test(row) {
			continue
		}
		count++
		key := r.table.Key(row)
		if at, _ := slices.BinarySearchFunc(first, key, byKey); at < mostExamples {
			first = slices.Insert(first, at, key)
			first = first[:min(len(first), mostExamples)]
		}
	}
	return count, first
}

func byKey(a, b run.Key) int {
	return cmp.Or(strings.Compare(a.Batch, b.Batch), strings.Compare(a.Agent, b.Agent), strings.Compare(a.Task, b.Task), strings.Compare(a.ID, b.ID))
}

// someOf lists as many names as fit in part of a line, and counts the rest.
func someOf(names []string) string {
	const room = 70
	shown, used := 1, len(names[0])
	for shown < len(names) && used+len(names[shown]) <= room {
		used += len(names[shown])
		shown++
	}
	separator := ", "
	if slices.ContainsFunc(names[:shown], func(name string) bool { return strings.Contains(name, ",") }) {
		separator = "; "
	}
	list := strings.Join(names[:shown], separator)
	if shown < len(names) {
		return fmt.Sprintf("%s (and %s)", list, words.Counted(len(names)-shown, "other"))
	}
	return list
}
