package report

import "github.com/overrule/overrule/internal/importer"

// Imported says what an import found, what it passed over and what was broken.
func Imported(s *importer.Summary) *Document {
	header := []string{"path", "format", "runs", "pass", "fail", "unlabelled", "added"}
	doc := &Document{Value: s, Warnings: s.Warnings, Sheet: &Sheet{Header: header}}
	doc.Sayf("Read %s: %s pass, %s fail, %s unlabelled.", Counted(s.Runs, "run"), Number(s.Pass), Number(s.Fail), Number(s.Unlabelled))
	doc.Sayf("New to the study: %s, %s and %s.", Counted(s.Added, "run"), Counted(s.LabelsAdded, "label"), Counted(s.VerdictsAdded, "verdict"))
	if len(s.Broken) > 0 {
		doc.Sayf("Broken and left out: %s.", Number(len(s.Broken)))
	}
	found := &Table{Header: header, Labels: 2}
	for _, f := range s.Found {
		found.Rows = append(found.Rows, []string{f.Path, f.Format, Number(f.Runs), Number(f.Pass), Number(f.Fail), Number(f.Unlabelled), Number(f.Added)})
		doc.Sheet.Rows = append(doc.Sheet.Rows, []any{f.Path, f.Format, f.Runs, f.Pass, f.Fail, f.Unlabelled, f.Added})
	}
	doc.Add(found)
	for _, passed := range s.PassedOver {
		doc.Add(Note("Passed over " + Counted(passed.Files, "file") + ", such as " + passed.Example + ": " + passed.Reason + "."))
	}
	return doc
}
