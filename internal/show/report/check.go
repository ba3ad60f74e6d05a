package report

import (
	"fmt"
	"strings"

	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/document"
)

// Check shows each finding with what to do about it.
func Check(c *measure.Checked) *document.Document {
	d := &document.Document{Value: c, Warnings: c.Warnings}
	d.Sheet = document.NewSheet("code", "severity", "message", "advice")
	d.Sayf("%s", checkOutcome(c))
	for _, f := range c.Findings {
		d.Sheet.AddRow(f.Code.String(), f.Severity, f.Message, f.Advice)
		d.Headingf("%s: %s", f.Severity, f.Code)
		d.Sayf("%s.", f.Message)
		if f.Advice != "" {
			d.Sayf("What to do: %s", f.Advice)
		}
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

func checkOutcome(c *measure.Checked) string {
	checked := words.Counted(c.Runs, "run") + " and " + words.Counted(c.Judges, "judge")
	found := "nothing wrong"
	switch warnings := len(c.Findings) - c.Errors; {
	case c.Errors > 0 && warnings > 0:
		found = words.Counted(c.Errors, "error") + " and " + words.Counted(warnings, "warning")
	case c.Errors > 0:
		found = words.Counted(c.Errors, "error")
	case warnings > 0:
		found = "no error and " + words.Counted(warnings, "warning")
	}
	outcome := "The measurement is sound"
	switch {
	case c.Errors > 0:
		outcome = "The measurement is not sound"
	case c.Judges == 0:
		outcome = "There are no verdicts to measure yet"
	case len(c.Findings) > 0:
		outcome += ", but read the warnings"
	}
	return fmt.Sprintf("%s: the check of %s found %s.", outcome, checked, found)
}
