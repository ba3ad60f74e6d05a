package improve

import (
	"testing"

	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/run"
)

func TestScreenTellsACopyFromARule(t *testing.T) {
	const policy = "Refunds above one hundred dollars always need the approval of a manager."
	r := &run.Run{Content: run.Content{Instruction: policy, FinalMessage: "订单已经全额退款，客户将在三个工作日内收到款项"}}
	for _, c := range []struct {
		id, candidate, original string
		rejected                bool
	}{
		{"3", "3. Check the manager's approval of refunds.", "", false},
		{"refund", "A refund needs proof.", "", false},
		{"r1", "Think of r17 and ar1.", "", false},
		{"r1", "Fail (r1).", "", true},
		{"django__django-11099", "As in django__django-11099.", "", true},
		{"x", "REFUNDS above one-hundred dollars always need the approval of a manager", "", true},
		{"x", policy + " Check it.", policy, false},
		{"x", "如果说“订单已经全额退款, 客户将在三个工作日内收到款项”", "", true},
	} {
		r.ID = c.id
		if why := NewScreen(c.candidate, c.original).Copies(r, label.Label{}); (why != "") != c.rejected {
			t.Errorf("%q with the id %s: %q", c.candidate, c.id, why)
		}
	}
}

func TestOnlyWhatTuningAddedIsBorrowed(t *testing.T) {
	const original = "Decide whether the agent carried out every part of its instruction. "
	const added = "A draft that was never sent does not count as a message."
	for prompt, want := range map[string]bool{
		"Be fair. " + added: true, original: false, original + "A draft is fine.": false, "": false,
	} {
		if Borrows(prompt, original+added, original) != want {
			t.Errorf("%q: want %v", prompt, want)
		}
	}
}
