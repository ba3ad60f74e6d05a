package workspace

import (
	"context"
	"errors"
	"strings"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/base/blob"
	"github.com/overrule/overrule/internal/campaign/runner"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/judge"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/study"
	"github.com/overrule/overrule/internal/workspace/improve"
)

// ImproveOrder says whose prompt is to be rewritten, and on which runs.
type ImproveOrder struct {
	table.Selection
	// Writer is empty for the judge's own model.
	Judge, Writer string
	Rounds        int
	MaxTPRDrop    float64
	Seed          uint64
	// Limit is the most calls to make; 0 is no limit.
	Limit int
	// Apply declares the new prompt, if it is better.
	Apply bool
}

// ImprovePlan is what is known of a search before it starts.
type ImprovePlan struct {
	Judge      string                      `json:"judge"`
	Writer     string                      `json:"writer"`
	Confidence float64                     `json:"confidence"`
	MaxTPRDrop float64                     `json:"max_tpr_drop"`
	Parts      map[string]measure.PartSize `json:"parts"`
	Detectable measure.Detectable          `json:"detectable"`
	// EarlierTestUses counts the uses of the test tasks before this one.
	EarlierTestUses int          `json:"earlier_test_uses"`
	Warnings        finding.List `json:"-"`
}

// Improved is what a search found.
type Improved struct {
	// Outcome is nil while calls are still due. Why says what kept it from being better.
	Outcome *measure.Improvement `json:"outcome"`
	Why     string               `json:"why,omitzero"`
	// Prompt is the file of the prompt that was tried on the test tasks. DeclareAs is its path as
	// overrule.yaml takes it, and Diff its difference from the old one.
	Prompt    *string `json:"prompt"`
	DeclareAs string  `json:"-"`
	Diff      string  `json:"diff,omitzero"`
	Applied   bool    `json:"applied"`
	// ApplyFailed is set if it was to be applied, and could not be.
	ApplyFailed bool `json:"-"`
	// Test is new minus old, and Old and New are each on its own.
	Test *measure.Pair  `json:"test"`
	Old  *measure.Slice `json:"old"`
	New  *measure.Slice `json:"new"`

	// Dev is the old prompt's score there.
	Dev    *measure.DevScore `json:"dev"`
	Rounds []improve.Round   `json:"rounds"`
	Ended  string            `json:"ended_early,omitzero"`
	ImprovePlan
	// Calls and CostUSD are this command's.
	Calls   int      `json:"calls"`
	CostUSD *float64 `json:"cost_usd"`
	// Unfinished says why calls within the limit are still due.
	Unfinished []string `json:"unfinished"`
}

// Improve looks for a prompt with fewer false passes, and tries its one choice on the test tasks.
// Only a finished search writes a file. If the prompt cannot be applied, there is a result too.
func (w *Workspace) Improve(ctx context.Context, o ImproveOrder, e Execution) (*Improved, error) {
	s, err := w.Study(ctx)
	if err != nil {
		return nil, err
	}
	var result *Improved
	err = runner.Exclusively(s, "improve", func(leases runner.Leases) error {
		t, err := w.newTuning(ctx, o, &spending{Execution: e, leases: leases, costUSD: new(0.0)})
		if err != nil {
			return err
		}
		if why := t.plan.Detectable.TooSmall; why != "" {
			return bad.Unsoundf("the study is too small to show that any prompt is better, so "+
				"nothing was spent: %s; first %s", why, t.plan.Detectable.Remedy)
		}
		result, err = t.run(ctx)
		return err
	})
	return result, err
}

// tuning is one search on a study. It is that search's [improve.Calls].
type tuning struct {
	w      *Workspace
	order  ImproveOrder
	judge  *judge.Judge
	writer *improve.Writer
	search improve.Search
	plan   ImprovePlan
	// threshold decides the scores of every prompt, and is nil for the default.
	threshold *float64
	// fit is the tasks that a candidate is tuned on, by this search or before it.
	fit table.TaskSet
	// use is set once the test has begun.
	use *study.TestUse
	// spending is nil in a dry run, which changes nothing.
	*spending
}

func (w *Workspace) newTuning(ctx context.Context, o ImproveOrder, e *spending) (*tuning, error) {
	t := &tuning{w: w, order: o, spending: e}
	if err := t.findModels(ctx); err != nil {
		return nil, err
	}
	if e != nil {
		if err := w.inheritFits(ctx, []*judge.Judge{t.judge}); err != nil {
			return nil, err
		}
	}
	if err := t.findRuns(ctx); err != nil {
		return nil, err
	}
	t.search.MaxRounds, t.search.MaxTPRDrop = o.Rounds, o.MaxTPRDrop
	t.search.Seed, t.search.Confidence = o.Seed, w.Confidence
	parts := t.search.Parts
	t.plan = ImprovePlan{
		Judge: t.judge.Name.String(), Writer: t.writer.Judge().Name.String(),
		Confidence: w.Confidence, MaxTPRDrop: o.MaxTPRDrop, Warnings: parts.Warnings,
		Parts: map[string]measure.PartSize{
			"train": measure.SizeOf(parts.Train), "dev": measure.SizeOf(parts.Dev),
			table.Test: measure.SizeOf(parts.Test),
		},
	}
	t.plan.Warnings.Add(t.judge.Warnings...)
	return t, t.updatePlan(ctx)
}

func (t *tuning) findModels(ctx context.Context) error {
	s, err := t.w.settings(ctx)
	if err != nil {
		return err
	}
	name := t.order.Judge
	if _, isPanel := s.panels[name]; isPanel && !s.namesJudge(name) {
		return bad.Errorf("%s is a panel, which has no prompt: improve one of its members", name)
	}
	if t.judge, err = judge.Named(ctx, s.config, verdict.NameOf(name), s.env); err != nil {
		return err
	}
	if t.search.Original, err = t.judge.PromptText(); err != nil {
		return err
	}
	if calibrated := s.calibratedThreshold(t.judge.Identity); calibrated != nil {
		return bad.Errorf("the calibrated threshold of %s would not hold for another prompt: "+
			`declare "threshold: %v" in overrule.yaml, run "overrule calibrate --judge %[1]s `+
			`--forget", and calibrate again afterwards`, name, *calibrated)
	}
	t.threshold = s.threshold(t.judge.JudgeInfo)
	t.writer, err = improve.NewWriter(ctx, s.config, t.order.Writer, t.judge, s.env)
	return err
}

// findRuns splits the selected runs that have something to judge.
func (t *tuning) findRuns(ctx context.Context) error {
	selected, err := t.w.loadRunsApartFromKept(ctx, Source{Selection: t.order.Selection}, needs{})
	if err != nil {
		return err
	}
	if lacking := measure.LacksLabels(selected); lacking != nil {
		return bad.Errorf("a prompt is improved from labels, and no run has one: %s",
			finding.HowToLabel(true))
	}
	s, err := t.w.settings(ctx)
	if err != nil {
		return err
	}
	var contents map[int64]string
	err = t.w.view(ctx, func(tx *study.Tx) (err error) {
		contents, err = tx.ContentHashes()
		return err
	})
	if err != nil {
		return err
	}
	var rows []int32
	for row, id := range selected.Stored {
		if contents[id] != "" {
			rows = append(rows, int32(row))
		}
	}
	if rows == nil {
		return bad.Errorf("the runs have no instruction or steps in the study, so no new prompt " +
			`can be tried on them: bring those in with "overrule import"`)
	}
	runs, fitted := selected.Take(rows), &table.Judge{JudgeInfo: t.judge.JudgeInfo}
	s.markFits(runs, fitted)
	instructions, err := t.w.instructionKeys(ctx, runs)
	if err != nil {
		return err
	}
	if t.search.Parts, err = measure.SplitForTuning(runs, fitted.Fit, instructions); err != nil {
		return err
	}
	if fitted.Fit.Tuned != nil {
		t.search.Parts.Warnings.Addf(finding.TunedAgain, "%s has a tuned prompt already, so this "+
			"is a new search from that one: it is paid for, and may use the test tasks once more",
			t.judge.Name)
	}
	// The tasks are listed too, since a split column that is imported later could move them.
	t.fit.Split = table.Calibration
	t.fit.Tasks = append(t.search.Parts.Train.TaskNames(), t.search.Parts.Dev.TaskNames()...)
	for _, earlier := range s.fitsOf(fitted) {
		t.fit.Tasks = append(t.fit.Tasks, earlier.On.Tasks...)
	}
	return nil
}

// instructionKeys are equal for labelled runs whose instructions differ only in case and spacing.
func (w *Workspace) instructionKeys(ctx context.Context, runs *table.Table) ([]string, error) {
	keys := make([]string, runs.Len())
	return keys, w.view(ctx, func(tx *study.Tx) error {
		for row, id := range runs.Stored {
			if runs.Passed[row] == label.Unknown {
				continue
			}
			r, err := tx.Run(id)
			if err != nil {
				return err
			}
			if words := strings.Fields(strings.ToLower(r.Instruction)); len(words) > 0 {
				keys[row] = blob.Hash([]byte(strings.Join(words, " ")))
			}
		}
		return nil
	})
}

// updatePlan reads what the plan takes from stored verdicts and uses.
func (t *tuning) updatePlan(ctx context.Context) error {
	return t.w.view(ctx, func(tx *study.Tx) error {
		parts := t.search.Parts
		onTrain, trainErr := t.stored(tx, t.judge, parts.Train)
		onDev, devErr := t.stored(tx, t.judge, parts.Dev)
		uses, usesErr := tx.TestUses()
		if err := errors.Join(trainErr, devErr, usesErr); err != nil {
			return err
		}
		t.plan.Detectable = parts.Detectable(onTrain, onDev, t.w.Confidence)
		t.plan.EarlierTestUses = len(uses)
		for earlier, use := range uses {
			if t.use != nil && use.Purpose == t.use.Purpose && use.Subject == t.use.Subject {
				t.plan.EarlierTestUses = earlier
			}
		}
		return nil
	})
}

func (t *tuning) run(ctx context.Context) (*Improved, error) {
	err := t.search.Run(ctx, t)
	if ctx.Err() != nil && errors.Is(err, context.Canceled) {
		err = t.stop("interrupted")
	}
	if err != nil && !errors.Is(err, errCallsDue) {
		return nil, err
	}
	finished := err == nil
	// An interrupted command still shows how far it came.
	ctx = context.WithoutCancel(ctx)
	if err := t.updatePlan(ctx); err != nil {
		return nil, err
	}
	r := &Improved{
		ImprovePlan: t.plan, Dev: t.search.Before, Rounds: t.search.Rounds, Ended: t.search.Ended,
		Calls: t.calls, CostUSD: t.costUSD, Unfinished: t.unfinished,
	}
	switch {
	case !finished:
		return r, nil
	case t.search.Test == nil:
		r.Outcome = new(measure.NoCandidate)
		return r, nil
	}
	return t.finish(ctx, r)
}
