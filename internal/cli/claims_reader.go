package cli

import (
	"context"
	"fmt"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/campaign/claimreader"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/show/report"
	"github.com/overrule/overrule/internal/study"
)

// claimsWithReader stores the reader's claims, and then counts as claims does.
func (a *app) claimsWithReader(ctx context.Context, f *claimsFlags, files []string) error {
	if f.reader == "" {
		return bad.Errorf("--budget needs --reader: claims makes no call without one")
	}
	if f.budget != nil {
		if err := checkBudget(f.budget.LimitUSD); err != nil {
			return err
		}
	}
	if len(files) > 0 {
		return bad.Errorf(`--reader stores its answers in a study: bring the runs in with "overrule import", and give no file`)
	}
	result, err := a.readClaims(ctx, f)
	if err != nil {
		return err
	}
	if result.Answered > 0 {
		a.sayf("%s read %s (cost: %s)", f.reader, report.Counted(result.Answered, "final message"), report.Cost(result.CostUSD))
	}
	var warnings finding.List
	if result.Silent > 0 {
		warnings.Addf("no_final_message", "there is no final message to read in %s", report.Counted(result.Silent, "run"))
	}
	if result.Unreadable > 0 {
		warnings.Addf("unreadable_claims", "%s answered neither success, failure nor none for %s", f.reader, report.Counted(result.Unreadable, "run"))
	}
	err = a.claims(ctx, f, nil, warnings...)
	if result.CutShort != "" {
		// This goes before an error that no claim is known, which it explains.
		return fmt.Errorf("%s; the same command goes on with what is still due", result.CutShort)
	}
	if err != nil || result.Failed == 0 {
		return err
	}
	return fmt.Errorf("%s to %s failed (%s); the same command goes on with them", report.Counted(result.Failed, "call"), f.reader, result.LastFailure)
}

func (a *app) readClaims(ctx context.Context, f *claimsFlags) (*claimreader.Result, error) {
	selection, err := f.selection()
	if err != nil {
		return nil, err
	}
	t, err := a.studyTable(ctx, study.Query{Selection: selection, NoVerdicts: true, Texts: true})
	if err != nil {
		return nil, err
	}
	c, err := a.config()
	if err != nil {
		return nil, err
	}
	r, err := claimreader.New(ctx, c, f.reader, a.judgeEnv())
	if err != nil {
		return nil, err
	}
	bar := progress{stop: func() {}}
	defer func() { bar.stop() }()
	return r.Read(ctx, a.study, t, f.budget, func(done, due int) {
		if bar.set == nil {
			bar = a.startProgress("reading", due)
		}
		bar.set(done)
	})
}
