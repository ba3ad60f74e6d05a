package cli

import (
	"context"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/audit"
	"github.com/overrule/overrule/internal/show/report"
)

type mechanismsFlags struct {
	selectionFlags
	spendingFlags
	reader, taxonomy string
}

func (a *app) auditMechanismsCommand() *cobra.Command {
	var f mechanismsFlags
	cmd := &cobra.Command{
		Use:   "mechanisms",
		Short: "Have a model say why each confirmed miss happened",
		Long: `For each judge that is wrong on a run that an audit kept, a model reads the judge's
reasoning, names a mechanism and quotes the words that show it. A quote that is not
in the judge's text is rejected. The result is model-labelled.

The mechanisms are in the study's mechanisms.yaml, which is written on first use
and is yours to edit. --format csv lists the quotes.`,
		Example: "  overrule audit mechanisms --reader claude",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.auditMechanisms(cmd.Context(), &f) },
	}
	f.addRunFlags(cmd)
	f.addJudgeFlag(cmd)
	f.addSpendingFlags(cmd)
	cmd.Flags().StringVar(&f.reader, "reader", "", "the reviewer or judge `NAME` reads (default: the first reviewer by name)")
	cmd.Flags().StringVar(&f.taxonomy, "taxonomy", "", "take the mechanisms from this `FILE`")
	return cmd
}

func (a *app) auditMechanisms(ctx context.Context, f *mechanismsFlags) error {
	t, err := a.candidateTable(ctx, &f.selectionFlags)
	if err != nil {
		return err
	}
	classifier, err := a.classifier(ctx, f)
	if err != nil {
		return err
	}
	spending, stop := a.withProgress(f.Spending, "reading")
	mix, calls, err := classifier.Classify(ctx, a.study, t, spending, a.confidence)
	if stop(); err != nil {
		return err
	}
	return a.showCalls(report.Mechanisms(mix, calls), calls)
}

func (a *app) classifier(ctx context.Context, f *mechanismsFlags) (*audit.Classifier, error) {
	c, err := a.config()
	if err != nil {
		return nil, err
	}
	path := f.taxonomy
	if path == "" {
		path = filepath.Join(a.dir, audit.TaxonomyFile)
		if err := audit.WriteTaxonomy(path); err != nil {
			return nil, err
		}
	}
	taxonomy, err := audit.ReadTaxonomy(path)
	if err != nil {
		return nil, err
	}
	return audit.NewClassifier(ctx, c, f.reader, a.judgeEnv(), taxonomy)
}
