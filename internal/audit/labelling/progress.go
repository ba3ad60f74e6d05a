package labelling

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/measure"
)

// Progress is how far the labelling of a sample has come. It holds nothing of any judge.
type Progress struct {
	Set        string  `json:"set"`
	Population int     `json:"population"`
	Success    string  `json:"success"`
	Overlap    float64 `json:"overlap"`
	// Runs counts the sample, and Labelled those of its runs that somebody has answered.
	Runs     int `json:"runs"`
	Labelled int `json:"labelled"`
	// These five add up to Labelled. SetAside counts the runs that an audit took out since.
	Successful int `json:"successful"`
	Failed     int `json:"failed"`
	CannotTell int `json:"cannot_tell"`
	Differ     int `json:"labellers_differ"`
	SetAside   int `json:"set_aside"`

	FailedTasks measure.FailedTasks `json:"failed_tasks"`
	// Finished means that no run waits for anybody who has taken part.
	Finished  bool                `json:"finished"`
	Labellers []Labeller          `json:"labellers"`
	Agreement []measure.Agreement `json:"agreement"`

	Warnings finding.List `json:"-"`
	// dueFromAnother counts the runs that wait for somebody who has not answered yet.
	dueFromAnother int
}

// WaitsFor reports whether any run waits for a labeller, who may be new.
func (p *Progress) WaitsFor(name string) bool {
	for _, l := range p.Labellers {
		if l.Name == name {
			return l.Due > 0
		}
	}
	return p.dueFromAnother > 0
}

// Labeller is one labeller's part.
type Labeller struct {
	Name string `json:"name"`
	// Model means that any of the answers came from a model or a script.
	Model   bool `json:"model"`
	Answers int  `json:"answers"`
	// Due counts the runs that wait for this labeller, most of which another could take.
	Due int `json:"due"`
}

// Progress counts the answers, and compares each pair of labellers.
func (s *Sample) Progress(confidence float64) *Progress {
	p := &Progress{
		Set: s.set.Name, Population: s.Population, Success: s.Success, Overlap: s.Overlap,
		Runs: len(s.items), Finished: s.finished(), dueFromAnother: len(s.Due("")),
	}
	failedWeight := map[string]float64{}
	for _, it := range s.items {
		if len(it.answers) == 0 {
			continue
		}
		p.Labelled++
		switch {
		case it.Status == label.CannotTell:
			p.CannotTell++
		case it.Status == label.LabellersDiffer:
			p.Differ++
		case it.Status != label.Standing:
			p.SetAside++
		case it.Passed == label.Yes:
			p.Successful++
		default:
			p.Failed++
			failedWeight[it.task()] += 1 / it.Probability
		}
	}
	weights := slices.Sorted(maps.Values(failedWeight))
	p.FailedTasks = measure.CountFailedTasks(weights, s.MaxFPR, confidence)
	names := s.labellers()
	for i, name := range names {
		p.Labellers = append(p.Labellers, s.partOf(name))
		for _, other := range names[i+1:] {
			p.Agreement = append(p.Agreement,
				measure.Agree(name, other, s.labelledByBoth(name, other), confidence))
		}
	}
	p.Warnings.Add(warnOfDifferences(p.Differ)...)
	return p
}

// task names a run's task. A run with none is a task of its own.
func (it item) task() string { return cmp.Or(it.Task, fmt.Sprint("\x00", it.Run)) }

func (s *Sample) partOf(name string) Labeller {
	l := Labeller{Name: name, Due: len(s.Due(name))}
	for _, it := range s.items {
		if a, has := it.answerOf(name); has {
			l.Answers++
			l.Model = l.Model || a.Model
		}
	}
	return l
}

func (s *Sample) labelledByBoth(a, b string) (runs []measure.LabelledTwice) {
	for _, it := range s.items {
		first, _ := it.answerOf(a)
		second, _ := it.answerOf(b)
		both := measure.LabelledTwice{
			Task: it.task(), A: first.Choice.Truth(), B: second.Choice.Truth(),
		}
		if both.A != label.Unknown && both.B != label.Unknown {
			runs = append(runs, both)
		}
	}
	return runs
}

func warnOfDifferences(runs int) (warnings finding.List) {
	if runs > 0 {
		warnings.Addf(finding.LabellersDiffer,
			`the labellers differ on %s, left with no label until someone decides: see Review in `+
				`"overrule view", or "overrule audit queue"`, words.Counted(runs, "run"))
	}
	return warnings
}
