package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/show/report"
	"github.com/overrule/overrule/internal/study"
)

// checkup is the state of one thing that doctor looked at.
type checkup struct {
	Name string
	// Detail says what was found when all is well.
	Detail string
	// Err says what is wrong, and how to mend it.
	Err error
}

// check looks at what the study's config calls for, and at nothing else.
type check func(ctx context.Context, a *app, c *config.Config) []checkup

// checks are run by doctor in this order, once the config has loaded.
var checks = []check{checkStore, checkJudges}

func registerCheck(more check) { checks = append(checks, more) }

func init() { register(stageStart, doctorCommand) }

func doctorCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Check the config, keys, programs and store, and say how to mend each",
		Long: `Doctor checks overrule.yaml, the store, and every judge and reviewer. Each model
gets one tiny call, which its provider bills. A vision judge has to read a random
number from an image. No verdict is stored.`,
		Example: "  overrule doctor\n  overrule doctor -C study --format json",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.doctor(cmd.Context()) },
	}
}

func (a *app) doctor(ctx context.Context) error {
	c, err := a.config()
	if err != nil {
		return err
	}
	if _, err := a.openStudy(); bad.Is(err) {
		return err
	}
	found := []checkup{{Name: "config", Detail: fmt.Sprintf("judges: %d, reviewers: %d", len(c.Judges), len(c.Reviewers))}}
	for _, look := range checks {
		found = append(found, look(ctx, a, c)...)
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	doc, failed := doctorDocument(found)
	if err := a.show(doc); err != nil || failed == 0 {
		return err
	}
	return fmt.Errorf("%d of %d checks failed", failed, len(found))
}

func doctorDocument(found []checkup) (doc *report.Document, failed int) {
	type result struct {
		Name    string `json:"name"`
		OK      bool   `json:"ok"`
		Message string `json:"message"`
	}
	var value struct {
		Checks []result `json:"checks"`
	}
	table := &report.Table{Header: []string{"check", "state", "finding"}, Labels: 3}
	for _, one := range found {
		state, message := "ok", one.Detail
		if one.Err != nil {
			state, message = "FAILED", one.Err.Error()
			failed++
		}
		value.Checks = append(value.Checks, result{one.Name, one.Err == nil, message})
		table.Rows = append(table.Rows, []string{one.Name, state, message})
	}
	return &report.Document{Value: value, Blocks: []report.Block{table}}, failed
}

func checkStore(ctx context.Context, a *app, _ *config.Config) []checkup {
	s, err := a.openStudy()
	if err == nil {
		if err = s.Verify(ctx); errors.Is(err, study.ErrTextsLost) {
			err = fmt.Errorf("%w: the runs, verdicts and figures are whole, so the study can still be used; only a backup has those texts", err)
		} else if err != nil {
			err = fmt.Errorf("%w: restore the study's folder from a backup, or import the runs into a new study", err)
		}
	}
	return []checkup{{Name: "store", Detail: "the database and every blob are whole", Err: err}}
}
