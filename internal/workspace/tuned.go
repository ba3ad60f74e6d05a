package workspace

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/judge"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/study"
	"github.com/overrule/overrule/internal/workspace/improve"
)

// A prompt's fit belongs to the prompt. It holds under any name, with any model, and with the claim
// shown or hidden.

func promptSubject(j verdict.JudgeInfo) string { return cmp.Or(j.Settings["prompt"], j.Identity) }

// inheritFits stores the fit of each judge whose prompt is tuned, though no search here wrote it.
func (w *Workspace) inheritFits(ctx context.Context, judges []*judge.Judge) error {
	for _, j := range judges {
		if j.PromptFile() == "" {
			continue
		}
		listed, err := readTunedTasks(j.PromptFile())
		if err != nil {
			return err
		}
		var inherited []study.Fit
		err = w.view(ctx, func(tx *study.Tx) error {
			tuned, tunedErr := tx.TunedPrompts()
			fits, fitsErr := tx.Fits()
			inherited = inheritedFits(j, listed, tuned, fits)
			return errors.Join(tunedErr, fitsErr)
		})
		if err == nil && inherited != nil {
			w.Observer.Notef("%s has all or part of a prompt that improve wrote, so its figures "+
				"leave out the tasks that one was tuned on", j.Name)
			err = w.update(ctx, func(tx *study.Tx) (err error) {
				for _, fit := range inherited {
					err = errors.Join(err, tx.ExtendFit(fit))
				}
				return err
			})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// inheritedFits are the tasks that are listed beside a judge's prompt, and the fit of each tuned
// prompt of which it has an added passage. An edited copy is another prompt, but still knows those tasks.
func inheritedFits(
	j *judge.Judge, listed []string, tuned []study.TunedPrompt, fits []study.Fit,
) (all []study.Fit) {
	fitOf := func(subject string) int {
		return slices.IndexFunc(fits, func(f study.Fit) bool {
			return f.Kind == study.PromptFit && f.Subject == subject
		})
	}
	subject := promptSubject(j.JudgeInfo)
	add := func(on table.TaskSet) {
		all = append(all, study.Fit{Kind: study.PromptFit, Subject: subject, On: on})
	}
	own := fitOf(subject)
	isNew := func(task string) bool {
		_, stored := slices.BinarySearch(fits[own].On.Tasks, task)
		return !stored
	}
	if len(listed) > 0 && (own < 0 || slices.ContainsFunc(listed, isNew)) {
		add(table.TaskSet{Tasks: listed})
	}
	if own >= 0 {
		return all
	}
	// An imported fit knows only the judge's identity. From here on it holds for the prompt.
	if imported := fitOf(j.Identity); imported >= 0 {
		add(fits[imported].On)
	}
	// The judge was made from that file a moment ago.
	text, _ := j.Guidance()
	for _, p := range tuned {
		if at := fitOf(p.Subject); at >= 0 && (text == p.Text || improve.Borrows(text, p.Text, p.Original)) {
			add(fits[at].On)
		}
	}
	return all
}

// PromptTrial is what the test tasks said of a new prompt, as they and their labels then were.
type PromptTrial struct {
	Outcome measure.Improvement `json:"outcome"`
	// FPR and TPR are new minus old, over Runs.
	Runs       int           `json:"runs"`
	FPR        *measure.Diff `json:"fpr"`
	TPR        *measure.Diff `json:"tpr"`
	Confidence float64       `json:"confidence"`
}

// TunedJudge is a judge whose prompt was tuned in this study.
type TunedJudge struct {
	Name string `json:"name"`
	// Trial is nil unless this very judge was tried. It was then At that time, after so many other
	// uses of the test tasks.
	Trial           *PromptTrial `json:"trial"`
	At              time.Time    `json:"at,omitzero"`
	EarlierTestUses *int         `json:"earlier_test_uses"`
}

// addTuning adds the tuned judges of a summary, and the count of the test tasks' uses.
func (w *Workspace) addTuning(ctx context.Context, s *Summary) error {
	return w.view(ctx, func(tx *study.Tx) error {
		uses, err := tx.TestUses()
		s.TestUses = len(uses)
		for _, j := range s.Table.Judges {
			if j.Fit.Tuned == nil || j.Settings["prompt"] == "" {
				continue
			}
			tuned := TunedJudge{Name: j.Name.String()}
			for earlier, use := range uses {
				if use.Purpose == study.PromptTried && use.Identity == j.Identity && use.Result != "" {
					tuned.Trial, tuned.At, tuned.EarlierTestUses = &PromptTrial{}, use.At.UTC(), &earlier
					err = errors.Join(err, json.Unmarshal([]byte(use.Result), tuned.Trial))
				}
			}
			s.Tuned = append(s.Tuned, tuned)
		}
		return err
	})
}
