package workspace

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/judge"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/study"
	"github.com/overrule/overrule/internal/workspace/improve"
)

// A prompt's fit belongs to the prompt. It holds under any name, with any model, and with the claim
// shown or hidden.

func promptSubject(j verdict.JudgeInfo) string { return cmp.Or(j.Settings["prompt"], j.Identity) }

// inheritFits gives the fit of a tuned prompt to each judge whose prompt has a passage that the
// tuning added. An edited copy is another prompt, but still knows those tasks.
func (w *Workspace) inheritFits(ctx context.Context, judges []*judge.Judge) error {
	var tuned []study.TunedPrompt
	var fits []study.Fit
	err := w.view(ctx, func(tx *study.Tx) (err error) {
		if tuned, err = tx.TunedPrompts(); len(tuned) > 0 && err == nil {
			fits, err = tx.Fits()
		}
		return err
	})
	if err != nil || len(tuned) == 0 {
		return err
	}
	for _, j := range judges {
		inherited := inheritedFits(j, tuned, fits)
		if inherited == nil {
			continue
		}
		w.Observer.Notef("%s has part of a prompt that improve wrote, so its figures leave out "+
			"the tasks that one was tuned on", j.Name)
		err := w.update(ctx, func(tx *study.Tx) (err error) {
			for _, fit := range inherited {
				err = errors.Join(err, tx.ExtendFit(fit))
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func inheritedFits(j *judge.Judge, tuned []study.TunedPrompt, fits []study.Fit) (all []study.Fit) {
	fitOf := func(subject string) int {
		return slices.IndexFunc(fits, func(f study.Fit) bool {
			return f.Kind == study.PromptFit && f.Subject == subject
		})
	}
	subject := promptSubject(j.JudgeInfo)
	// The judge was made from that file a moment ago, and one with no file has no such passage.
	text, _ := j.Guidance()
	if fitOf(subject) >= 0 {
		return nil
	}
	for _, p := range tuned {
		if at := fitOf(p.Subject); at >= 0 && (text == p.Text || improve.Borrows(text, p.Text, p.Original)) {
			all = append(all, study.Fit{Kind: study.PromptFit, Subject: subject, On: fits[at].On})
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
