package measure

import (
	"fmt"
	"math"
	"slices"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/measure/stats"
)

// TuningParts are the labelled runs on which a prompt is rewritten, chosen and tried. No task is in
// two of them, and the tables have no judges.
type TuningParts struct {
	Train, Dev, Test *table.Table
	Warnings         finding.List
	// twins counts the runs that are in no part because a later part has their instruction.
	twins int
	// unlabelled counts the runs that are in no part for want of a label.
	unlabelled int
}

// SplitForTuning halves the calibration tasks into train and dev. The test runs leave out those of
// the judge's earlier fit. instructions has a key for each run's instruction, or is nil. A hard set
// is bad input.
func SplitForTuning(t *table.Table, earlier table.Fit, instructions []string) (*TuningParts, error) {
	all, splits := RunsOf(t), t.Splits()
	if all.hard {
		return nil, bad.Errorf("these runs are a hard set, picked for a judge's errors, so any " +
			"other prompt would seem better on them: use a sample, or the whole study")
	}
	inTest := func(row int) bool { return splits.At(row) == table.Test }
	var train, dev, test []int32
	unlabelled := 0
	for task := range all.Tasks() {
		// A split column can put one task in both halves. It then stays a test task.
		tested := false
		for _, row := range task {
			tested = tested || inTest(int(row))
		}
		for _, stored := range task {
			switch row := int(stored); {
			case all.labels[row] == label.Unknown:
				unlabelled++
			case tested:
				if inTest(row) && !earlier.Saw(row) {
					test = append(test, stored)
				}
			case t.InFirstHalf(row):
				train = append(train, stored)
			default:
				dev = append(dev, stored)
			}
		}
	}
	twins, calibration := newTwins(t, instructions), len(train)+len(dev)
	dev = twins.without(dev, test)
	train = twins.without(train, slices.Concat(dev, test))
	runs := *t
	runs.Judges = nil
	p := &TuningParts{
		Train: runs.Take(train), Dev: runs.Take(dev), Test: runs.Take(test), unlabelled: unlabelled,
	}
	if p.twins = calibration - len(train) - len(dev); p.twins > 0 {
		p.Warnings.Addf(finding.InstructionShared, "%s: %s", p.twinsLeftOut(), oneTaskID)
	}
	p.Warnings.Add(t.Warnings...)
	p.Warnings.Add(doubtfulLabels(all.Basis(0))...)
	p.Warnings.Add(taskWarnings(t)...)
	if count := RunsOf(p.Test).count(traps(p.Test)); count > 0 {
		p.Warnings.Addf(finding.TrapsInBound, "%d of the held-out runs are traps (runs cut short), "+
			"so the result does not hold for real runs alone: choose one source with --where", count)
	}
	return p, nil
}

const oneTaskID = "give the runs of one task the same task_id"

func (p *TuningParts) twinsLeftOut() string {
	return fmt.Sprintf("the search leaves out %s whose instruction is also that of a task held out from it",
		counted(p.twins, "run"))
}

// PartSize counts the runs of one part.
type PartSize struct {
	Tasks      int `json:"tasks"`
	Failed     int `json:"failed"`
	Successful int `json:"successful"`
}

// SizeOf counts a part.
func SizeOf(part *table.Table) PartSize {
	runs := RunsOf(part)
	failed := runs.count(func(row int) bool { return runs.labels[row] == label.No })
	return PartSize{Tasks: len(runs.ends), Failed: failed, Successful: runs.Len() - failed}
}

const (
	// detectionChance is how often a change must be found, to be called detectable.
	detectionChance = 0.8
	// Below hopelessChance of showing even a perfect prompt to be better, nothing is spent.
	hopelessChance = 0.05
	// assumedFPR stands in for that of a judge with no verdicts yet.
	assumedFPR = 0.4
)

// Detectable is the smallest fall in FPR that the test tasks would show with a given Chance.
type Detectable struct {
	// FailedTasks is the effective number of test tasks with a failed run.
	FailedTasks int     `json:"failed_test_tasks"`
	Chance      float64 `json:"chance"`
	// From is the judge's FPR on the calibration tasks, unless it is Assumed.
	From    float64 `json:"from"`
	Assumed bool    `json:"assumed"`
	// To is nil if not even a fall to 0 would be shown so often. ChanceAtZero is how often that is.
	To           *float64 `json:"to"`
	ChanceAtZero float64  `json:"chance_at_zero"`
	// TooSmall says why no prompt could be shown to be better, and is otherwise empty. Remedy says
	// what would help.
	TooSmall string `json:"too_small,omitzero"`
	Remedy   string `json:"-"`
	// AllLabelled means that labelling would add no task, and only replace labels.
	AllLabelled bool `json:"-"`
}

// Detectable needs the test runs' labels and none of their verdicts. The verdicts are the judge's
// on train and dev, as far as it has any.
func (p *TuningParts) Detectable(onTrain, onDev *table.Judge, confidence float64) Detectable {
	test := RunsOf(p.Test)
	failed := test.Rate(func(row int) (float64, float64) {
		return float64(oneIf(test.labels[row] == label.No)), 0
	})
	d := Detectable{
		FailedTasks: int(math.Round(failed.EffectiveTasks())), Chance: detectionChance,
		From: assumedFPR, Assumed: true,
	}
	train, dev := RunsOf(p.Train).falsePasses(onTrain), RunsOf(p.Dev).falsePasses(onDev)
	if train.Defined() || dev.Defined() {
		d.From, d.Assumed = (train.Hits()+dev.Hits())/(train.Total()+dev.Total()), false
	}
	if to, found := stats.DetectableFall(d.FailedTasks, d.From, d.Chance, confidence); found {
		d.To = &to
	}
	d.ChanceAtZero = stats.ChanceToShowFall(d.FailedTasks, d.From, 0, confidence)
	d.TooSmall = p.tooSmall(d.FailedTasks, max(d.From, assumedFPR), confidence)
	d.Remedy = `label more tasks with "overrule label"`
	if d.AllLabelled = p.unlabelled == 0 && p.Test.Set == ""; d.AllLabelled {
		d.Remedy = "import labelled runs of more tasks"
	}
	if d.TooSmall != "" && p.twins > p.Train.Len()+p.Dev.Len() {
		d.TooSmall, d.Remedy = d.TooSmall+"; "+p.twinsLeftOut(), oneTaskID
	}
	return d
}

func (r *Runs) falsePasses(j *table.Judge) stats.Rate {
	return r.Rate(func(row int) (float64, float64) {
		if r.labels[row] != label.No {
			return 0, 0
		}
		return shares(j.Votes(row))
	})
}

func (p *TuningParts) tooSmall(failedTestTasks int, fpr, confidence float64) string {
	least := 1
	for stats.ChanceToShowFall(least, fpr, 0, confidence) < hopelessChance {
		least++
	}
	dev := SizeOf(p.Dev)
	switch {
	case failedTestTasks < least:
		return fmt.Sprintf("the held-out half has %s with a failed run, and with fewer than %d even "+
			"a fall in the false pass rate from %.0f%% to 0%% is almost never confirmed",
			counted(failedTestTasks, "task"), least, 100*fpr)
	case SizeOf(p.Test).Successful == 0:
		return "the held-out tasks have no successful run, so a prompt that fails every run would look good"
	case dev.Failed == 0 || dev.Successful == 0:
		return fmt.Sprintf("the tasks that the best prompt is chosen on have %s and %s",
			counted(dev.Failed, "failed run"), counted(dev.Successful, "successful run"))
	case p.Train.Len() == 0:
		return "no labelled run is left to rewrite the prompt from"
	}
	return ""
}
