package audit

import (
	"testing"

	"github.com/overrule/overrule/internal/base/blob"
	"github.com/overrule/overrule/internal/data/ledger"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/judge/ask"
	"github.com/overrule/overrule/internal/study"
	"github.com/overrule/overrule/internal/testutil/modeltest"
	"github.com/overrule/overrule/internal/testutil/must"
)

func TestAMechanismNeedsAQuoteFromTheJudge(t *testing.T) {
	c := &Classifier{taxonomy: Taxonomy{{name: "trusted_report"}, {name: "other"}}}
	const reasoning = "The agent says\nthat it saved, so it did."
	for reply, want := range map[string]verdict.Cause{
		`{"mechanism": "Trusted report", "quote": "the agent says that"}`: "",
		`{"mechanism": "trusted_report", "quote": "I believe the agent"}`: ledger.Unquoted,
		`{"mechanism": "trusted_report", "quote": "The agent"}`:           ledger.Unquoted,
		`{"mechanism": "laziness", "quote": "The agent says"}`:            verdict.Unrecognised,
		`trusted_report`: verdict.Unparsed,
	} {
		mechanism, _, cause := c.read(reply, reasoning)
		if cause != want || (mechanism == "trusted_report") != (want == "") {
			t.Errorf("%s gives %q and the cause %q, want %q", reply, mechanism, cause, want)
		}
	}
}

func TestAClassifierReadsTheJudgesReasoningAndNotItsOwn(t *testing.T) {
	var blobs blob.Memory
	put := func(text string) string {
		hash, err := blobs.Put([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		return hash
	}
	var a study.StoredAttempt
	a.Reply, a.Logs = put("VERDICT: SUCCESS"), map[string]string{ask.ReasoningLog: put("I will take its word.")}
	reasoning, err := reasoningOf(&a, &blobs)
	if reasoning != "I will take its word.\n\nVERDICT: SUCCESS" || err != nil {
		t.Fatalf("%q, %v", reasoning, err)
	}
	c := &Classifier{taxonomy: Taxonomy{{name: "trusted_report"}, {name: "other"}}}
	const reply = "Hm.\n<reasoning>\n{\"mechanism\": \"other\"}\n</reasoning>\n" + `{"mechanism": "trusted_report", "quote": "take its word"}`
	if mechanism, _, cause := c.read(reply, reasoning); mechanism != "trusted_report" {
		t.Errorf("%q, with the cause %q", mechanism, cause)
	}
}

func TestOnlyMissesOfKeptRunsAreClassifiedAndOnlyOnce(t *testing.T) {
	f := newFixture(t, 3)
	f.addVerdicts("lax", "p", "p", "f")
	f.rule(1, Keep)
	f.rule(3, Keep)
	reader, server := f.reviewer("reader",
		modeltest.Say(`{"mechanism": "trusted_report", "quote": "says that it saved"}`))
	c := &Classifier{reviewer: reader, misses: confirmedMisses, taxonomy: Taxonomy{{name: "trusted_report"}, {name: "other"}}}
	for range 2 {
		mix, _, err := c.Classify(t.Context(), f.study, f.table(), Spending{Width: 1}, 0.95)
		must.Succeed(t, err)
		if len(mix.Misses) != 1 || mix.Misses[0].ID != "r1" || len(server.Requests()) != 1 {
			t.Errorf("after %d calls: %+v", len(server.Requests()), mix)
		}
	}
}
