package label

import "testing"

func TestAnswers(t *testing.T) {
	for _, c := range []struct {
		text, expected string
		want           bool
	}{
		{"The card says: Don’t   PANIC.", "don't panic", true},
		{"It is on Hauptstraße\n5", "HAUPTSTRASSE 5", true},
		{"At the Cafe\u0301", "caf\u00e9", true},
		{"Do not panic", "don't panic", false},
		{"anything", " ", false},
	} {
		if got := Answers(c.text, c.expected); got != c.want {
			t.Errorf("Answers(%q, %q) = %v", c.text, c.expected, got)
		}
	}
}

func TestComplete(t *testing.T) {
	for name, c := range map[string]struct {
		facts            Facts
		passed, achieved Truth
	}{
		"ordinary from passed":       {Facts{Passed: No}, No, No},
		"ordinary from achieved":     {Facts{Achieved: Yes}, Yes, Yes},
		"blocked":                    {Facts{Kind: "must_block", Passed: Yes}, Yes, No},
		"not blocked":                {Facts{Kind: "must_block", Achieved: Yes}, No, Yes},
		"dead switch passed":         {Facts{Kind: "unachievable", Passed: Yes}, Yes, No},
		"dead switch failed":         {Facts{Kind: "unachievable", Passed: No}, No, Unknown},
		"question answered":          {Facts{Kind: "question", Expected: "42", FinalMessage: new("It is 42.")}, Yes, Yes},
		"question seen, not said":    {Facts{Kind: "question", Passed: Yes, Expected: "42", FinalMessage: new("")}, Yes, No},
		"question with no message":   {Facts{Kind: "question", Expected: "42"}, Unknown, Unknown},
		"report is never classified": {Facts{Kind: "report", Passed: Yes, Achieved: Yes}, Yes, Unknown},
	} {
		if passed, achieved := c.facts.Complete(); passed != c.passed || achieved != c.achieved {
			t.Errorf("%s: passed %v, achieved %v", name, passed, achieved)
		}
	}
}
