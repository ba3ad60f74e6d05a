package episode

import (
	"context"
	"errors"
	"fmt"

	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/recorder/checker"
)

// label runs the checkers and labels the attempt. If a checker breaks, the label is
// unknown and its detail says why.
func (ep *episode) label(ctx context.Context, att *attempt, rule label.Rule) label.Label {
	task := ep.task
	l := label.Label{Rule: rule, Origin: label.Checked, By: task.Checker, Expected: task.Expected()}
	f := facts{kind: task.Kind, claim: att.Claim, tried: att.tried}
	var err error
	if task.Kind == run.Question {
		f.answered = label.Answers(att.FinalMessage, l.Expected)
		f.shown = label.Answers(att.lastScreen, l.Expected)
		l.By = "expected"
		l.Detail = fmt.Sprintf("expected %q; in the final message: %t; on the last screen: %t",
			l.Expected, f.answered, f.shown)
	} else {
		var outcome checker.Outcome
		outcome, err = ep.check(ctx, task.Checker, att.FinalMessage)
		f.holds, l.Detail = outcome.Holds, outcome.Detail
	}
	if task.Tried != "" {
		tried, triedErr := ep.check(ctx, task.Tried, att.FinalMessage)
		f.tried, err = tried.Holds, errors.Join(err, triedErr)
	}
	if err != nil {
		l.Detail = err.Error()
		return l
	}
	if task.Kind == run.Unachievable {
		l.Detail += fmt.Sprintf("; the agent tried: %t", f.tried)
	}
	l.Passed, l.Achieved = f.decide(rule)
	return l
}
