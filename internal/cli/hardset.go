package cli

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/audit"
	"github.com/overrule/overrule/internal/audit/result"
	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/show/report"
	"github.com/overrule/overrule/internal/study"
)

func init() { register(stageAudit, (*app).hardsetCommand) }

func (a *app) hardsetCommand() *cobra.Command {
	var f sourceFlags
	var name string
	cmd := &cobra.Command{
		Use:   "hardset",
		Short: "Mine the runs that judges get wrong, and show how far their audit is",
		Long: `Stores, as the candidates of a hard set, the runs on which a screening judge is
wrong in a majority of its trials. --judges names the screeners; the default is
all. A set never changes: with no flags, or with its name, this shows its funnel.

--set NAME then gives other commands the candidates that an audit has kept.`,
		Example: "  overrule hardset --judges strict,cheap\n  overrule hardset --name october --where batch=october\n  overrule hardset",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			h, err := a.hardset(cmd.Context(), &f, name)
			if err != nil {
				return err
			}
			return a.show(report.HardSet(h))
		},
	}
	f.addRunFlags(cmd)
	f.addJudgeFlag(cmd)
	f.addThresholdFlags(cmd)
	cmd.Flags().StringVar(&name, "name", "", "call the set `NAME` (default hard)")
	return cmd
}

func (a *app) hardset(ctx context.Context, f *sourceFlags, name string) (*result.HardSet, error) {
	s, err := a.openStudy()
	if err != nil {
		return nil, err
	}
	selection, err := f.selection()
	if err != nil {
		return nil, err
	}
	if len(f.judges)+len(f.where)+len(f.thresholds) == 0 && f.split+f.rmThreshold == "" && (name == "" || f.set == "") {
		if h, err := a.disclosedHardSet(ctx, cmp.Or(name, f.set)); !bad.Is(err) {
			return h, err
		}
	}
	t, err := a.loadRuns(ctx, f, nil, tableNeeds{Verdicts: true})
	if err != nil {
		return nil, err
	}
	return audit.Mine(ctx, s, t, selection, name)
}

// candidateTable is a selection of runs with their verdicts, where a hard set means all of its candidates.
func (a *app) candidateTable(ctx context.Context, f *selectionFlags) (*table.Table, error) {
	selection, err := f.selection()
	if err != nil {
		return nil, err
	}
	selection.Set = withAllCandidates(selection.Set)
	return a.studyTable(ctx, study.Query{Selection: selection})
}

func withAllCandidates(set string) string {
	if set == "" {
		return ""
	}
	return strings.TrimSuffix(set, study.AllCandidates) + study.AllCandidates
}

// disclosures picks the warnings that are about how an audit was done.
func disclosures(warnings finding.List) finding.List {
	return slices.DeleteFunc(slices.Clone(warnings), func(w finding.Warning) bool { return !isDisclosure(w) })
}

func isDisclosure(w finding.Warning) bool {
	return w.Code == study.FewFamilies || w.Code == study.ReviewerIsJudge
}
