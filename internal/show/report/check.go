package report

import (
	"strings"

	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/document"
)

// Check shows each finding with what to do about it.
func Check(c *measure.Checked) *document.Document {
	d := &document.Document{Value: c, Warnings: c.Warnings}
	d.Sheet = document.NewSheet("code", "severity", "message", "advice")
	checked := words.Counted(c.Runs, "run") + " and " + words.Counted(c.Judges, "judge")
	if len(c.Findings) == 0 {
		d.Sayf("Nothing found in %s.", checked)
	} else {
		d.Sayf("%s and %s in %s.", words.Counted(c.Errors, "error"),
			words.Counted(len(c.Findings)-c.Errors, "warning"), checked)
	}
	for _, f := range c.Findings {
		d.Sheet.AddRow(f.Code.String(), f.Severity, f.Message, f.Advice)
		d.Headingf("%s: %s", f.Severity, f.Code)
		d.Add(document.Paragraph(f.Message), document.Paragraph(f.Advice))
		if len(f.Examples) > 1 {
			var runs []string
			for _, key := range f.Examples {
				runs = append(runs, key.String())
			}
			d.Sayf("Among them: %s", strings.Join(runs, "; "))
		}
	}
	addAdherence(&d.Blocks, c.Plan)
	return d
}
