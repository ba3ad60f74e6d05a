package cli

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/audit/labelling"
	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/show/document"
	"github.com/overrule/overrule/internal/show/report"
	"github.com/overrule/overrule/internal/show/web"
	"github.com/overrule/overrule/internal/workspace"
)

func init() { register(stageMain, (*app).labelCommand) }

type labelFlags struct {
	selectionFlags
	name    string
	size    int
	by      []string
	relabel bool

	success         string
	overlap, maxFPR optionalRate
	labeller        string
	byModel         bool

	port   uint16
	noOpen bool
}

// drawFlagNames say how a sample is drawn or served, so a sheet that comes back takes none.
var drawFlagNames = []string{
	"size", "by", "relabel", "set", "where", "split", "success", "overlap", "max-fpr",
	"port", "no-open",
}

func (a *app) labelCommand() *cobra.Command {
	var f labelFlags
	cmd := &cobra.Command{
		Use:   "label [SHEET]",
		Short: "Label a random sample of runs, without seeing what the judges said",
		Long: `Label gets you ground truth. It draws a random sample of the study's runs and
shows them in a browser, one at a time, with no judge's verdict. You mark each as
a success or a failure with one key. Each answer is stored at once, and the same
command goes on where you stopped. When the sample is finished, it shows how each
judge did against your labels.

To label in a spreadsheet, write the unlabelled runs with --format csv. Fill in
the column "label" with pass, fail or cannot tell, and give the file as SHEET. If
any row is bad, nothing is stored.

--format json or markdown only says how far the sample has come.`,
		Example: `  overrule label --size 120
  overrule label --as second --overlap 25%
  overrule label --format csv -o sheet.csv
  overrule label sheet.csv`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, sheet []string) error {
			if len(sheet) > 0 {
				return a.labelFromSheet(cmd, &f, sheet[0])
			}
			return a.label(cmd, &f)
		},
	}
	f.addRunFlags(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.name, "name", labelling.DefaultName,
		"call the sample `NAME`, which other commands then take as --set")
	flags.IntVar(&f.size, "size", labelling.DefaultSize, "draw `N` runs, or enlarge the sample to N")
	flags.StringSliceVar(&f.by, "by", nil, "draw equally many runs for each value of `COLUMN`")
	flags.BoolVar(&f.relabel, "relabel", false,
		"also draw runs that already have a label, and replace that label")
	flags.StringVar(&f.success, "success", "",
		"show this `LINE` with each run, to say what counts as a success")
	flags.Var(&f.maxFPR, "max-fpr",
		"say how many failed tasks it takes to show a false pass rate under this (default 0.05)")
	flags.StringVar(&f.labeller, "as", "", "label under this `NAME` (default your user name)")
	flags.Var(&f.overlap, "overlap",
		"the share of the runs that a second labeller labels too (default 0.2)")
	flags.BoolVar(&f.byModel, "by-model", false,
		"mark the labels as a model's or a script's, and not a person's")
	addPortFlag(cmd, &f.port)
	flags.BoolVar(&f.noOpen, "no-open", false, "print the page's address, and do not open it")
	return cmd
}

func (f *labelFlags) who() label.Labeller {
	name := cmp.Or(personOr(strings.TrimSpace(f.labeller)), "unnamed")
	return label.Labeller{Name: name, Model: f.byModel}
}

// labelRequest holds only what the user has typed, since the rest stays as the sample has it.
func (a *app) labelRequest(cmd *cobra.Command, f *labelFlags) (r labelling.Request, err error) {
	r = labelling.Request{
		Name: strings.TrimSpace(f.name), By: f.by, Relabel: f.relabel,
		Overlap: f.overlap.value, MaxFPR: f.maxFPR.value,
	}
	given := cmd.Flags().Changed
	if given("size") {
		r.Size = f.size
	}
	if given("seed") {
		r.Seed = &a.seed
	}
	if given("success") {
		r.Success = new(strings.TrimSpace(f.success))
	}
	r.From, err = f.selection()
	return r, cmp.Or(checkSample(f.name, f.size), err)
}

func (a *app) label(cmd *cobra.Command, f *labelFlags) error {
	ctx := cmd.Context()
	r, err := a.labelRequest(cmd, f)
	if err != nil {
		return err
	}
	warnings, err := a.ws.StartLabelling(ctx, r)
	if err != nil {
		return err
	}
	if a.chosenFormat() == document.CSV {
		a.warn(warnings)
		return a.writeLabelSheet(ctx, r.Name, f)
	}
	l, err := a.ws.Labelling(ctx, r.Name)
	if err != nil {
		return err
	}
	if a.chosenFormat() != document.Text || a.output != "" || !l.WaitsFor(f.who().Name) {
		l.Warnings.Add(warnings...)
		return a.show(report.Labelling(l, false))
	}
	a.warn(warnings)
	return a.labelInBrowser(ctx, l, f)
}

// labelInBrowser serves the page until it is interrupted, and then says how far the sample is.
func (a *app) labelInBrowser(ctx context.Context, l *workspace.Labelling, f *labelFlags) error {
	m := workspace.Measurement{Source: workspace.Source{Selection: table.Selection{Set: l.Set}}}
	m.Confidence = a.ws.Confidence
	who := f.who()
	o := web.Options{Workspace: a.ws, Measurement: m, Person: who.Name, Sample: l.Set, Labeller: who}
	err := a.serve(ctx, o, f.port, func(root string) {
		page := root + web.LabelPath
		a.printAddress(page)
		a.Notef("%s Open that page to label. Each answer is stored at once, under the name %q: "+
			"press Ctrl-C when you like.",
			report.LabelProgress(l.Progress), who.Name)
		if !f.noOpen {
			a.openInBrowser(page)
		}
	})
	if err != nil {
		return err
	}
	l, err = a.ws.Labelling(context.WithoutCancel(ctx), l.Set)
	if err != nil {
		return err
	}
	return a.show(report.Labelling(l, false))
}

func (a *app) writeLabelSheet(ctx context.Context, name string, f *labelFlags) error {
	// A sheet may be filled in by someone else, so it names only a labeller that the user named.
	sheet, labeller := report.NewLabelSheet(), strings.TrimSpace(f.labeller)
	err := a.ws.DueForLabels(ctx, name, f.who().Name, func(item *labelling.Item, success string) {
		sheet.Add(item, labeller, success)
	})
	if err != nil {
		return err
	}
	if len(sheet.Sheet.Rows) == 0 {
		a.Notef("No run waits for %s, so the sheet is empty: add runs with --size, "+
			"or name another labeller with --as.", f.who().Name)
	}
	return a.showSheet(sheet.Document, `Fill in the column "label" with pass, fail or cannot tell.`)
}

func (a *app) labelFromSheet(cmd *cobra.Command, f *labelFlags, path string) error {
	given := cmd.Flags().Changed
	for _, flag := range drawFlagNames {
		if given(flag) {
			return bad.Errorf("--%s does not apply to a filled-in sheet: leave it out", flag)
		}
	}
	name := ""
	if given("name") {
		name = strings.TrimSpace(f.name)
	}
	l, err := a.ws.LabelFromSheet(cmd.Context(), name, path, a.In, f.who(), given("as"))
	if err != nil {
		return err
	}
	return a.show(report.Labelling(l, false))
}
