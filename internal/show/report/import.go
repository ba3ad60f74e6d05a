package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/importer"
	"github.com/overrule/overrule/internal/show/document"
	"github.com/overrule/overrule/internal/workspace"
)

// Imported says what an import into the study in dir found, what it passed over and what was broken.
func Imported(s *importer.Summary, dir string, stage workspace.Stage) *document.Document {
	d := &document.Document{Value: s, Warnings: s.Warnings}
	d.Sayf("Read %s%s.", words.Counted(s.Runs, "run"), labelsRead(s.Counts, stage))
	if s.NewStudy {
		d.Sayf("Made %s a study: its settings are in overrule.yaml, and its data in .overrule/.",
			folderName(dir))
	}
	sayAdded(d, s)
	if len(s.Broken) > 0 {
		d.Sayf("Left out %s of the files or runs, which could not be read.",
			words.Number(len(s.Broken)))
	}
	addFound(d, s.Found)
	addPassedOver(d, s.PassedOver)
	if s.First != nil {
		addPreview(d, s.First)
	}
	switch {
	case s.DryRun:
	case s.Added > 0 && s.VerdictsAdded == 0 && stage.Evidence || s.VerdictsDue > 0:
		suggestJudging(d, stage)
	default:
		SuggestForStage(d, stage)
	}
	if len(d.Next) == 1 && stage.Runs && !stage.Labels {
		d.Suggest("get ground truth by labelling a sample of the runs", "label")
	}
	return d
}

// labelsRead goes on from "Read 3 runs".
func labelsRead(c importer.Counts, stage workspace.Stage) string {
	switch {
	case c.Pass+c.Fail > 0:
	case stage.Labels:
		return ", which bring no labels of their own; the labels in the study are kept"
	default:
		return ", with no labels to say which succeeded"
	}
	text := fmt.Sprintf(": by their labels, %s succeeded and %s failed",
		words.Number(c.Pass), words.Number(c.Fail))
	if c.Unlabelled > 0 {
		text += fmt.Sprintf(", and %s had no label", words.Number(c.Unlabelled))
	}
	return text
}

func sayAdded(d *document.Document, s *importer.Summary) {
	var added []string
	for _, kind := range []struct {
		count int
		noun  string
	}{{s.Added, "run"}, {s.LabelsAdded, "label"}, {s.VerdictsAdded, "verdict"}} {
		if kind.count > 0 {
			added = append(added, words.Counted(kind.count, kind.noun))
		}
	}
	switch {
	case s.DryRun:
		d.Sayf("Nothing was stored. Without --dry-run, this would add %s to the study.",
			cmp.Or(strings.Join(added, ", "), "no run, label or verdict"))
	case len(added) > 0:
		d.Sayf("New to the study: %s.", words.List(added))
	case s.Reread+s.Updated == 0:
		d.Sayf("Nothing is new to the study.")
	}
	if s.Reread > 0 {
		d.Sayf("Read again more fully: %s. Set aside and due again: %s.",
			words.Counted(s.Reread, "run"), words.Counted(s.VerdictsDue, "verdict"))
	}
	if s.Updated > 0 {
		d.Sayf("Columns were added or changed on %s.", words.Counted(s.Updated, "run"))
	}
}

// addFound names the formats in the answer, since a wrong guess would make all the rest wrong.
func addFound(d *document.Document, found []importer.Found) {
	d.Sheet = document.NewSheet("path", "format", "runs", "pass", "fail", "unlabelled", "added")
	t := document.NewTable(2,
		"path", "format", "runs", "succeeded", "failed", "no label", "new runs")
	formats := map[string]bool{}
	for _, f := range found {
		counts := numbers(f.Runs, f.Pass, f.Fail, f.Unlabelled, f.Added)
		t.AddRow(append([]string{f.Path, f.Format}, counts...)...)
		d.Sheet.AddRow(f.Path, f.Format, f.Runs, f.Pass, f.Fail, f.Unlabelled, f.Added)
		formats[f.Format] = true
	}
	switch {
	case len(found) == 1:
		d.Notef("%s was read in the format %s.", found[0].Path, found[0].Format)
	case len(found) <= mostRowsStored:
		d.Add(t)
	default:
		d.Notef("The formats read were: %s.", words.List(sortedKeys(formats)))
		d.Details.Add(t)
	}
}

func addPassedOver(d *document.Document, passed []importer.PassedOver) {
	const mostReasons = 2
	reasons := &d.Blocks
	if len(passed) > mostReasons {
		files := 0
		for _, p := range passed {
			files += p.Files
		}
		d.Notef("Passed over %s that gave no runs, such as %s.",
			words.Counted(files, "file"), passed[0].Example)
		reasons = &d.Details
	}
	for _, p := range passed {
		reasons.Notef("Passed over %s, such as %s: %s.",
			words.Counted(p.Files, "file"), p.Example, p.Reason)
	}
}

func folderName(dir string) string {
	if dir == "." {
		return "this folder"
	}
	return dir
}

func addPreview(d *document.Document, first *importer.Preview) {
	d.Headingf("The first run as a judge would see it (%s)", first.Place)
	if first.Broken != "" {
		d.Sayf("No judge would see it, since %s.", first.Broken)
	}
	for line := range strings.Lines(first.Text) {
		d.Add(document.Paragraph(strings.TrimRight(line, "\r\n")))
	}
}
