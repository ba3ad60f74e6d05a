package report

import (
	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/show/document"
	"github.com/overrule/overrule/internal/workspace/doctor"
)

// Doctor shows each check with its state. Every failed one is in the answer, and comes first.
func Doctor(checks []doctor.Check) *document.Document {
	header := []string{"check", "state", "finding"}
	d := &document.Document{
		Value: map[string]any{"checks": checks}, Sheet: document.NewSheet(header...),
	}
	failed, passed := document.NewTable(3, header...), document.NewTable(3, header...)
	for _, check := range checks {
		t, state := failed, "FAILED"
		if check.OK {
			t, state = passed, "ok"
		}
		t.AddRow(check.Name, state, check.Message)
		d.Sheet.AddRow(check.Name, state, check.Message)
	}
	if len(failed.Rows) == 0 {
		d.Sayf("The study is ready to use: all %s passed.", words.Counted(len(checks), "check"))
		addFirstRows(d, passed, "check")
		return d
	}
	d.Sayf("The study has %s to mend, and passed %s.",
		words.Counted(len(failed.Rows), "problem"), words.Counted(len(passed.Rows), "other check"))
	d.Add(failed)
	addIfRows(&d.Details, passed)
	return d
}
