package report

import (
	"github.com/overrule/overrule/internal/show/document"
	"github.com/overrule/overrule/internal/workspace/doctor"
)

// Doctor shows each check with its state.
func Doctor(checks []doctor.Check) *document.Document {
	t := document.NewTable(3, "check", "state", "finding")
	for _, check := range checks {
		state := "FAILED"
		if check.OK {
			state = "ok"
		}
		t.AddRow(check.Name, state, check.Message)
	}
	return &document.Document{Value: map[string]any{"checks": checks}, Blocks: document.Blocks{t}}
}
