package cli

import (
	"context"
	"errors"
	"io/fs"
	"os"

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
		Short: "Write the results as one HTML page, with charts",
		Long: `Report writes one HTML file, with no scripts and no network requests, that opens
with the answer and any reason to doubt it, and goes on with charts and their
tables. --format markdown gives the same without the charts, for a pull request.
It reads tables of verdicts or claims, or the study when it is given no file.

The page goes to the file of -o. Without -o it goes to report.html if standard
output is a terminal, and otherwise to standard output.`,
		Example: `  overrule report
  overrule report examples/verdicts.jsonl -o report.html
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

// reportFile is where the page goes if it would otherwise fill a terminal.
const reportFile = "report.html"

func (a *app) report(ctx context.Context, f *measureFlags, files []string) error {
	format := a.chosenFormat()
	if format == document.HTML && a.output == "" && isTerminal(a.Out) {
		if err := checkReplaceable(reportFile); err != nil {
			return err
		}
		a.output = reportFile
	}
	m, err := a.measurement(f, files)
	if err != nil {
		return err
	}
	summary, err := a.ws.Summarise(ctx, m)
	if err != nil {
		return err
	}
	doc := report.Overview(summary)
	if err := a.suggestAfterScores(ctx, doc, summary.Score, files); err != nil {
		return err
	}
	if err := a.writeResult(doc); err != nil {
		return err
	}
	switch {
	case format == document.Text: // which has the warnings in it
	case a.events || format == document.JSON || format == document.CSV:
		a.warn(doc.Warnings)
	default:
		a.sumUpReport(report.Opening(summary), doc)
	}
	return missedGates(summary.Counting, summary.Score.Gates)
}

// sumUpReport says on standard error what a page has found, and where it is.
func (a *app) sumUpReport(opening string, doc *document.Document) {
	a.Notef("%s", opening)
	if !a.writesToStdout() {
		a.Notef("The report is in %s.", a.output)
	}
	shown := *doc
	if !a.details {
		shown.Warnings = doc.ForemostWarnings()
	}
	a.closeAside(doc, &shown)
}

// checkReplaceable refuses a file that the user did not name, unless it is a page of ours.
func checkReplaceable(path string) error {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err == nil {
		defer file.Close()
		if document.IsPage(file) {
			return nil
		}
	}
	return bad.Errorf("%s is here already, and Overrule did not write it: "+
		"name a file for the report with -o FILE", path)
}
