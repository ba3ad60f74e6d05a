package cli

import (
	"context"
	"io"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/overrule/overrule/internal/audit"
	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/document"
	"github.com/overrule/overrule/internal/show/page"
	"github.com/overrule/overrule/internal/show/report"
	"github.com/overrule/overrule/internal/workspace/history"
)

func init() { register(stageShow, (*app).reportCommand) }

func (a *app) reportCommand() *cobra.Command {
	f := measureFlags{labelsSuffice: true}
	var html bool
	cmd := &cobra.Command{
		Use:   "report [FILE...]",
		Short: "Write the findings as one self-contained page",
		Long: `Report writes one HTML file, with no scripts and no network requests, that opens
with the answer and any reason to doubt it, and goes on with charts and their
tables. --format markdown gives the same without the charts, for a pull request.
It reads tables of verdicts or claims, or the study when it is given no file.`,
		Example: `  overrule report examples/verdicts.jsonl -o report.html
  overrule report --set pilot --format markdown`,
		// This runs before --format is checked, and html is a format of this command alone: JSON stands in for it.
		Args: func(cmd *cobra.Command, _ []string) error {
			if html = !cmd.Flags().Changed("format") || a.format == "html"; html {
				a.format = string(report.JSON)
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, files []string) error { return a.report(cmd.Context(), &f, files, html) },
	}
	f.add(cmd)
	f.addCountFlags(cmd)
	f.addPlannedFlag(cmd)
	return cmd
}

func (a *app) report(ctx context.Context, f *measureFlags, files []string, html bool) error {
	if out, isFile := a.Out.(*os.File); html && a.output == "" && isFile && term.IsTerminal(int(out.Fd())) {
		return bad.Errorf("the report is a page of HTML: name its file with -o report.html, or choose --format markdown")
	}
	_, findings, err := a.findings(ctx, f, files)
	if err != nil {
		return err
	}
	if len(files) > 0 && len(findings.Score.Judges) == 0 && !findings.HasClaims() {
		return bad.Errorf("%s has no verdicts and no claims: verdicts go in columns NAME_verdict or NAME_score, or in judge and verdict, and claims in claimed (see --col)", findings.Subject)
	}
	format := report.Format(a.format)
	if html {
		format = document.HTML
	}
	if err := a.write(func(w io.Writer) error { return report.Overview(findings).Write(w, format) }); err != nil {
		return err
	}
	// Text that is read in a terminal has just shown them.
	if format != report.Text {
		a.warn(findings.AllWarnings())
	}
	return f.missedGates(findings.Score.Gates)
}

// findings measures the files, or the study if there are none, for a report or the viewer.
func (a *app) findings(ctx context.Context, f *measureFlags, files []string) (*table.Table, *page.Findings, error) {
	m, err := a.loadMeasurement(ctx, f, files, tableNeeds{}, true)
	if err != nil {
		return nil, nil, err
	}
	found := &page.Findings{Selection: f.describe()}
	if found.Overview, err = measure.Survey(m.Table, f.scoreOptions(m, a.confidence)); err != nil {
		return nil, nil, err
	}
	if len(f.by) > 0 {
		grouped, err := measure.Claims(m.Table, measure.ClaimsOptions{By: f.by, Confidence: a.confidence})
		if err != nil {
			return nil, nil, err
		}
		maps.Copy(grouped.By, found.Claims.By)
		found.Claims = grouped
	}
	// A report is sent on, so it names files and folders without their paths.
	if len(files) == 0 {
		dir, _ := filepath.Abs(a.dir)
		found.Subject = filepath.Base(dir)
		return m.Table, found, a.addStudyFindings(ctx, m.Table, found)
	}
	var names []string
	for _, file := range files {
		names = append(names, filepath.Base(file))
	}
	if found.Subject = strings.Join(names, ", "); found.Subject == "-" {
		found.Subject = "standard input"
	}
	return m.Table, found, nil
}

func (a *app) addStudyFindings(ctx context.Context, t *table.Table, found *page.Findings) (err error) {
	pairs := &measure.Comparison{Pairs: found.ClaimPairs}
	if err := a.warnOfDialogues(ctx, t, pairs); err != nil {
		return err
	}
	found.Warnings = pairs.Warnings
	if found.History, err = history.Read(a.dir); err != nil {
		return err
	}
	found.HistoryBlocks = historyDocument(found.History, 0).Blocks
	if found.Audit.HardSets, err = audit.HardSets(ctx, a.study); err != nil {
		return err
	}
	if found.Audit.Mechanisms, err = audit.Mechanisms(ctx, a.study, t, a.confidence); err != nil || len(found.Audit.Mechanisms.Misses) == 0 {
		return err
	}
	found.Audit.Missed, err = audit.MissedRuns(ctx, a.study, t)
	return err
}

// describe says in words which runs the flags choose, and is empty for all.
func (f *selectionFlags) describe() string {
	var parts []string
	if f.set != "" {
		parts = append(parts, "the set "+f.set)
	}
	if len(f.where) > 0 {
		parts = append(parts, "runs with "+strings.Join(f.where, ", "))
	}
	if f.split != "" {
		parts = append(parts, "the "+f.split+" tasks")
	}
	return strings.Join(parts, "; ")
}
