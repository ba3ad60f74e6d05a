//go:build unix

package judge

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/judge/ask"
)

const shellJudge = "kind: command, command: [sh, judge.sh, calls.txt], "

func TestWhatACommandDoes(t *testing.T) {
	for _, c := range []struct {
		script, keys, want, reason string
		retry                      bool
	}{
		{script: `grep -q 'Error 500' && echo '{"verdict":"fail","reason":"an error"}'`, want: "fail", reason: "an error"},
		{script: `echo loading; echo '{"score":0.4}'`, want: "0.4"},
		{script: `echo '{"score":35}'`, keys: "range: [0, 1]", want: "out_of_range"},
		{script: `echo '{"verdict":"pass","score":35}'`, keys: "range: [0, 1]", want: "out_of_range"},
		{script: `true`, want: "unparsed"},
		{script: `echo '{"score":0,"error":"API down"}'; echo done`, want: "error", reason: "API down", retry: true},
		{script: `echo '{"error":{"code":503}}'`, want: "error", reason: "503", retry: true},
		{script: `echo '{"error":"will try again"}'; echo '{"verdict":"pass","error":null}'`, want: "pass"},
		{script: `echo '{"verdict":"pass"}'; echo 'KeyError: x' >&2; exit 3`, want: "error", reason: "exit status 3: KeyError: x", retry: true},
		{script: `echo '{"verdict":"pass"}'; sleep 600 & wait`, keys: "timeout: 200ms", want: "timeout", retry: true},
		{script: `echo '{"verdict":"fail"}'; head -c 1100000 /dev/zero; echo '{"verdict":"pass"}'`, want: "output_cap"},
	} {
		t.Run(c.want, func(t *testing.T) {
			d := newFixture(t)
			d.write("judge.sh", c.script)
			if a := d.expect(c.want, shellJudge+c.keys, savedForm()); a.Retry != c.retry || !strings.Contains(a.Reason, c.reason) || a.Usage.CostUSD != nil {
				t.Errorf("%+v", a)
			}
		})
	}
}

func TestACommandsCost(t *testing.T) {
	d := newFixture(t)
	for answer, want := range map[string]float64{
		`{"score":1}`: 0.5, `{"score":1,"cost_usd":1e999}`: 0.5, `{"score":1,"cost_usd":0.25}`: 0.25, `{"score":1,"cost_usd":"0.25"}`: 0.25,
		"{\"score\":1,\"cost_usd\":0.25}\ndone": 0.25, "{\n \"score\": 1,\n \"cost_usd\": 0.25\n}": 0.25, "{\"score\":1}\n{\"cost_usd\":0.25}": 0.25,
	} {
		d.write("judge.sh", "echo '"+answer+"'")
		if got := d.expect("1", shellJudge+"price_per_call: 0.5", savedForm()).Usage.CostUSD; *got != want {
			t.Errorf("%s costs %v, want %v", answer, *got, want)
		}
	}
}

func TestACommandsIdentityFollowsItsFiles(t *testing.T) {
	for _, c := range []struct {
		keys, file string
		counts     bool
	}{
		{"command: [sh, judge.sh, calls.txt]", "judge.sh", true},
		{"command: [sh, judge.sh, calls.txt]", "calls.txt", false},
		{"command: [/bin/sh, -e, judge.sh]", "judge.sh", true},
		{"command: [sh, judge]", "judge", true},
		{"command: [./judge, calls.log]", "judge", true},
		{"command: [./judge, calls.log]", "calls.log", false},
		{"command: [python3, -m, mine]", "mine.py", true},
		{"command: [judge, --rubric=rubric.md]", "rubric.md", true},
		{"command: [judge], depends_on: [weights.bin]", "weights.bin", true},
	} {
		d := newFixture(t)
		d.write("judge", "#!/bin/sh")
		d.write(c.file, "before")
		before := d.describe("kind: command, " + c.keys).Identity
		d.write(c.file, "after")
		if changed := d.describe("kind: command, "+c.keys).Identity != before; changed != c.counts {
			t.Errorf("%s: editing %s makes another judge: %v", c.keys, c.file, changed)
		}
	}
}

func TestAnAbsentProgramIsBadInput(t *testing.T) {
	if err := newFixture(t).describe("kind: command, command: [no-such-program]").Open(t.Context()); !bad.Is(err) {
		t.Error(err)
	}
}

func TestACommandCanBeAskedAnyQuestion(t *testing.T) {
	d := newFixture(t)
	asker, err := Asker(t.Context(), d.describe("kind: command, command: [cat]").Spec, Env{Dir: d.dir})
	if err != nil {
		t.Fatal(err)
	}
	reply, err := asker.Ask(t.Context(), ask.Packet{System: "Read.", Parts: []ask.Part{{Text: "Done?"}}})
	if got := gjson.Get(reply.Text, "prompt").Str; got != "Read.\n\nDone?" || err != nil {
		t.Errorf("%q, %v", got, err)
	}
}
