package report

import (
	"strings"

	"github.com/overrule/overrule/internal/measure"
)

// Check shows each finding with what to do about it.
func Check(c *measure.Checked) *Document {
	d := &Document{Value: c, Warnings: c.Warnings, Sheet: &Sheet{Header: []string{"code", "severity", "message", "advice"}}}
	over := Counted(c.Runs, "run") + " and " + Counted(c.Judges, "judge")
	if len(c.Findings) == 0 {
		d.Sayf("Nothing found in %s.", over)
	} else {
		d.Sayf("%s and %s in %s.", Counted(c.Errors, "error"), Counted(len(c.Findings)-c.Errors, "warning"), over)
	}
	for _, f := range c.Findings {
		d.Sheet.Rows = append(d.Sheet.Rows, []any{f.Code, f.Severity, f.Message, f.Advice})
		d.Add(Heading(string(f.Severity)+": "+f.Code), Paragraph(f.Message), Paragraph(f.Advice))
		if len(f.Examples) > 1 {
			var runs []string
			for _, key := range f.Examples {
				runs = append(runs, key.String())
			}
			d.Sayf("Among them: %s", strings.Join(runs, "; "))
		}
	}
	d.AddPlan(c.Plan)
	return d
}
