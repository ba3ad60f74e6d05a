package report

import (
	"github.com/overrule/overrule/internal/workspace/doctor"
)

// Doctor shows each check with its state.
func Doctor(checks []doctor.Check) *Document {
	t := &Table{Header: []string{"check", "state", "finding"}, Labels: 3}
	for _, check := range checks {
		state := "FAILED"
		if check.OK {
			state = "ok"
		}
		t.Rows = append(t.Rows, []string{check.Name, state, check.Message})
	}
	return &Document{Value: map[string]any{"checks": checks}, Blocks: []Block{t}}
}
