package judge

import (
	"testing"

	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/judge/evidence"
)

func TestLastScreen(t *testing.T) {
	const instruction = "Set the phone to 555-0199."
	for last, want := range map[string]float64{"PHONE = 555-0199": 1, "555-0199": 0.75, "Phone = 555-01990": 0.25, "Home": 0} {
		e := &evidence.Evidence{Instruction: instruction, Steps: []evidence.Step{{Observation: instruction}, {Observation: last}, {Tool: "done", Action: instruction}}}
		if got := readLastScreen(e); got.Score == nil || *got.Score != want {
			t.Errorf("%q: %+v, want %v", last, got, want)
		}
	}
	if got := readLastScreen(&evidence.Evidence{Instruction: instruction, FinalMessage: instruction}); got.Cause != verdict.Skipped {
		t.Errorf("with no screen: %+v", got)
	}
}
