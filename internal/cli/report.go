package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/show/document"
	"github.com/overrule/overrule/internal/show/report"
)

func init() { register(stageShow, (*app).reportCommand) }

func (a *app) reportCommand() *cobra.Command {
	var f measureFlags
	cmd := &cobra.Command{
		Use:   "report [FILE...]",
		Short: "Write the findings as one self-contained page",
		Long: `Report writes one HTML file, with no scripts and no network requests, that opens
with the answer and any reason to doubt it, and goes on with charts and their
tables. --format markdown gives the same without the charts, for a pull request.
It reads tables of verdicts or claims, or the study when it is given no file.`,
		Example: `  overrule report examples/verdicts.jsonl -o report.html
  overrule report --set pilot --format markdown`,
		Annotations: map[string]string{ownFormat: string(document.HTML)},
		RunE: func(cmd *cobra.Command, files []string) error {
			return a.report(cmd.Context(), &f, files)
		},
	}
	f.add(cmd)
	f.addCountFlags(cmd)
	f.addBestOfFlag(cmd)
	f.addPlannedFlag(cmd)
	return cmd
}

func (a *app) report(ctx context.Context, f *measureFlags, files []string) error {
	format := a.chosenFormat()
	if format == document.HTML && a.output == "" && isTerminal(a.Out) {
		return bad.Errorf("the report is a page of HTML: " +
			"name its file with -o report.html, or choose --format markdown")
	}
	m, err := a.measurement(f, files)
	if err != nil {
		return err
	}
	summary, err := a.ws.Summarise(ctx, m)
	if err != nil {
		return err
	}
	if err := a.writeResult(report.Overview(summary)); err != nil {
		return err
	}
	// The text format has the warnings in it.
	if format != document.Text {
		a.warn(summary.AllWarnings())
	}
	return missedGates(summary.Counting, summary.Score.Gates)
}
