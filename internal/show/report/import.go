package report

import (
	"github.com/overrule/overrule/internal/importer"
	"github.com/overrule/overrule/internal/show/document"
)

// Imported says what an import found, what it passed over and what was broken.
func Imported(s *importer.Summary) *document.Document {
	header := []string{"path", "format", "runs", "pass", "fail", "unlabelled", "added"}
	d := &document.Document{Value: s, Warnings: s.Warnings, Sheet: document.NewSheet(header...)}
	d.Sayf("Read %s: %s pass, %s fail, %s unlabelled.",
		Counted(s.Runs, "run"), Number(s.Pass), Number(s.Fail), Number(s.Unlabelled))
	d.Sayf("New to the study: %s, %s and %s.", Counted(s.Added, "run"),
		Counted(s.LabelsAdded, "label"), Counted(s.VerdictsAdded, "verdict"))
	if len(s.Broken) > 0 {
		d.Sayf("Broken and left out: %s.", Number(len(s.Broken)))
	}
	t := document.NewTable(2, header...)
	for _, f := range s.Found {
		t.AddRow(f.Path, f.Format,
			Number(f.Runs), Number(f.Pass), Number(f.Fail), Number(f.Unlabelled), Number(f.Added))
		d.Sheet.AddRow(f.Path, f.Format, f.Runs, f.Pass, f.Fail, f.Unlabelled, f.Added)
	}
	d.Add(t)
	for _, p := range s.PassedOver {
		d.Notef("Passed over %s, such as %s: %s.", Counted(p.Files, "file"), p.Example, p.Reason)
	}
	return d
}
