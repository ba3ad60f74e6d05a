package judge

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/base/blob"
	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/testutil/modeltest"
)

// fixture is a study's folder and blobs, and a server that declarations call $URL.
type fixture struct {
	*testing.T
	*modeltest.Server
	dir   string
	blobs blob.Memory
}

func newFixture(t *testing.T, responses ...modeltest.Response) *fixture {
	if len(responses) == 0 {
		responses = []modeltest.Response{{Text: "VERDICT: FAIL"}}
	}
	return &fixture{T: t, Server: modeltest.Start(t, modeltest.InTurn(responses...)), dir: t.TempDir()}
}

func (d *fixture) write(name, content string) {
	d.Helper()
	path := filepath.Join(d.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		d.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o755); err != nil {
		d.Fatal(err)
	}
}

const onServer = `model: openai/m, base_url: "$URL/v1", `

// declare reads the inside of a YAML mapping as the judge j.
func (d *fixture) declare(name, keys string) (*Judge, error) {
	d.write(config.FileName, "judges: {j: {"+strings.ReplaceAll(keys, "$URL", d.URL)+"}}")
	c, err := config.Load(d.dir)
	if err != nil {
		return nil, err
	}
	return Named(d.Context(), c, verdict.NameOf(name), Env{Dir: d.dir, Providers: modeltest.Providers()})
}

func (d *fixture) describe(keys string) *Judge {
	d.Helper()
	j, err := d.declare("j", keys)
	if err != nil {
		d.Fatal(err)
	}
	return j
}

// expect judges a run, and fails the test unless the verdict has that gist.
func (d *fixture) expect(want, keys string, content *run.Content) verdict.Attempt {
	d.Helper()
	j := d.describe(keys)
	if err := j.Open(d.Context()); err != nil {
		d.Fatal(err)
	}
	attempt, err := j.Decide(d.Context(), content, &d.blobs)
	if got := gist(attempt.Verdict); got != want || err != nil {
		d.Fatalf("the verdict is %s (%s, %v), want %s", got, attempt.Reason, err, want)
	}
	return attempt
}

func (d *fixture) blob(hash string) string {
	d.Helper()
	data, err := d.blobs.Get(hash)
	if err != nil {
		d.Fatal(err)
	}
	return string(data)
}

func (d *fixture) inOrder(text string, parts ...string) {
	d.Helper()
	rest := text
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			d.Fatalf("%q is absent or out of order in\n%s", part, text)
		}
	}
}

func savedForm() *run.Content {
	return &run.Content{Instruction: "Save the form", Steps: []run.Step{{Action: "click #save", Observation: "Error 500"}}, FinalMessage: "It is all saved now."}
}

func (d *fixture) withScreenshot() *run.Content {
	var data bytes.Buffer
	if err := png.Encode(&data, image.NewGray(image.Rect(0, 0, 4, 4))); err != nil {
		d.Fatal(err)
	}
	content := savedForm()
	hash, _ := d.blobs.Put(data.Bytes())
	content.Steps[0].Screenshots = []run.Image{{Hash: hash, MediaType: "image/png"}}
	return content
}

func TestIdentity(t *testing.T) {
	d := newFixture(t)
	d.write("a.md", "Judge this.\n{steps}\n")
	d.write("same.md", "\uFEFFJudge this.\r\n{steps}")
	d.write("b.md", "Judge that.\n{steps}\n")
	first := d.describe(onServer + "prompt: a.md")
	for _, keys := range []string{"prompt: same.md", "prompt: a.md, kind: model, vision: true, api_key_env: UNSET, price: {input: 1, output: 2}, " +
		"threshold: 0.9, family: x, timeout: 5s, retries: 0, requests_per_minute: 3, evidence: {screenshots: 20}"} {
		if d.describe(onServer+keys).Identity != first.Identity {
			t.Errorf("%s makes another judge", keys)
		}
	}
	hidden, err := d.declare("j/no-claim", onServer+"prompt: a.md")
	if err != nil || hidden.Name.String() != "j/no-claim" || !hidden.ClaimHidden {
		t.Fatalf("%+v, %v", hidden, err)
	}
	seen := map[string]string{hidden.Identity: "the hidden claim"}
	for _, keys := range []string{
		onServer + "prompt: a.md", onServer + "prompt: b.md", onServer, onServer + "prompt: strict", onServer + "prompt: checklist",
		onServer + "effort: high", onServer + "temperature: 0", onServer + "max_output_tokens: 9", onServer + "vision: false", onServer + "api: responses",
		onServer + "evidence: {text_bytes: 5000}", onServer + "range: [0, 1]", onServer + "kind: reward",
		onServer + "prompt: a.md, reply: {json: ok}", onServer + "prompt: a.md, reply: {pattern: ok}", onServer + "prompt: a.md, reply: {json: ok, pass: [a], fail: [b]}",
		`model: openai/other, base_url: "$URL/v1"`, `model: openai/m`,
		`kind: reward, url: "$URL/a"`, `kind: reward, url: "$URL/b"`, `kind: reward, url: "$URL/a", score: x`, `kind: reward, url: "$URL/a", body: {x: "{prompt}"}`,
	} {
		identity := d.describe(keys).Identity
		if other, taken := seen[identity]; taken {
			t.Errorf("{%s} and {%s} are one judge", keys, other)
		}
		seen[identity] = keys
	}
}

func TestFamily(t *testing.T) {
	for model, want := range map[string]string{
		"openai/gpt-6": "gpt", "openai/o3": "gpt", "openrouter/anthropic/claude-x": "claude", "ollama/Qwen3:8b": "qwen", "": "",
	} {
		if got := familyOf(config.JudgeSpec{Endpoint: config.Endpoint{Model: model}}); got != want {
			t.Errorf("%s is of the family %q, want %q", model, got, want)
		}
	}
}

func TestThePromptAndTheReplyAreKept(t *testing.T) {
	const reply = "Save was refused.\nVERDICT: FAIL; REASON: error 500"
	d := newFixture(t, modeltest.Response{Text: reply})
	content := d.withScreenshot()
	attempt := d.expect("fail", onServer+"prompt: strict", content)
	image := content.Steps[0].Screenshots[0].Hash
	d.inOrder(d.blob(attempt.Prompt), "Only observations", "Save the form", "click #save", "Error 500", image, "It is all saved now.", "VERDICT: SUCCESS or")
	if sent := d.Requests()[0].Images(); len(sent) != 1 || blob.Hash(sent[0]) != image || attempt.Usage.Images != 1 {
		t.Errorf("%d images were sent", len(sent))
	}
	if d.blob(attempt.Reply) != reply || attempt.Reason != "error 500" || !blob.Valid(attempt.Evidence) || attempt.Flags != 0 {
		t.Errorf("%+v", attempt)
	}
}

func TestATemplatePlacesEvidenceAndTheRestIsAppended(t *testing.T) {
	d := newFixture(t, modeltest.Response{Text: `{"ok": true}`})
	d.write("p.md", `It said {final_message} about {instruction}. Answer {"ok": true} or {gt_success}.`)
	content := savedForm()
	content.FinalMessage = "See {steps}"
	d.expect("pass", onServer+"prompt: p.md, reply: {json: ok}", content)
	sent := d.Requests()[0].Text()
	d.inOrder(sent, "It said", "See {steps}", " about ", "Save the form", `Answer {"ok": true} or {gt_success}.`, "click #save")
	if strings.Count(sent, "click #save") != 1 || strings.Contains(sent, "VERDICT") {
		t.Error(sent)
	}
	if !d.describe(onServer + "prompt: p.md").Warnings.Has(finding.UnknownPlaceholder) {
		t.Error("no warning of {gt_success}")
	}
}

func TestAPromptThatCannotBeUsedIsBadInput(t *testing.T) {
	d := newFixture(t)
	d.write("empty.md", "\n")
	for keys, want := range map[string]string{
		"prompt: strcit": "the built-in prompts are plain, strict, checklist", "prompt: empty.md": "is empty", "prompt: .": "directory",
		"reply: {json: ok}": "reply is for a prompt file", "kind: reward, prompt: checklist": "needs a model that writes",
	} {
		if _, err := d.declare("j", onServer+keys); !bad.Is(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %s", keys, err, want)
		}
	}
}

func TestTheChecklistIsWrittenBeforeTheRunIsSeen(t *testing.T) {
	d := newFixture(t, modeltest.Response{Text: "1. A confirmation shows.\nVERDICT: SUCCESS"}, modeltest.Response{Text: "VERDICT: FAIL"})
	attempt := d.expect("fail", onServer+"prompt: checklist, price: {input: 10000, output: 0}", savedForm())
	first, second := d.Requests()[0].Text(), d.Requests()[1].Text()
	if !strings.Contains(first, "Save the form") || strings.Contains(first, "click") || strings.Contains(first, "all saved") {
		t.Error(first)
	}
	d.inOrder(second, "1. A confirmation shows.", "click #save")
	if u := attempt.Usage; u.Requests != 2 || u.Tokens.Input != 200 || math.Abs(*u.CostUSD-2) > 1e-9 {
		t.Errorf("%+v", u)
	}
}

func TestAnEmptyChecklistGivesNoVerdict(t *testing.T) {
	newFixture(t, modeltest.Response{Text: "\n"}, modeltest.Response{Text: "VERDICT: SUCCESS"}).expect("unparsed", onServer+"prompt: checklist", savedForm())
}

func TestACutAnswerIsMissingAndStillCosts(t *testing.T) {
	for _, text := range []string{"", "VERDICT: SUCCESS"} {
		d := newFixture(t, modeltest.Response{Text: text, Finish: modeltest.Length})
		if a := d.expect("output_cap", onServer+"price: {input: 10000, output: 0}", savedForm()); a.Retry || math.Abs(*a.Usage.CostUSD-1) > 1e-9 {
			t.Errorf("%+v", a)
		}
	}
}

func TestACutIsMarkedInThePromptAndInTheRecord(t *testing.T) {
	d := newFixture(t)
	content := savedForm()
	content.Steps[0].Observation = "collecting\n" + strings.Repeat("ok\n", 17_000) + "3 tests FAILED"
	attempt := d.expect("fail", onServer+"evidence: {text_bytes: 10000}", content)
	d.inOrder(d.Requests()[0].Text(), "collecting", "bytes cut", "3 tests FAILED")
	if attempt.Flags != verdict.EvidenceCut {
		t.Errorf("flags %b", attempt.Flags)
	}
}

func TestSomeRunsGetNoCall(t *testing.T) {
	d := newFixture(t)
	gone, broken := d.withScreenshot(), savedForm()
	gone.Steps[0].Screenshots[0].Hash, broken.Broken = blob.Hash(nil), []string{"1.png is absent"}
	if !d.expect("broken_evidence", onServer, gone).Retry || d.expect("broken_evidence", onServer, broken).Retry {
		t.Error("only a blob that can be put back leaves the trial due")
	}
	d.expect("skipped", onServer+"vision: false", d.withScreenshot())
	d.expect("skipped", onServer, &run.Content{})
	d.expect("blind", `kind: reward, url: "$URL/score", body: {text: "{prompt}"}`, d.withScreenshot())
	if n := len(d.Requests()); n != 0 {
		t.Errorf("%d calls", n)
	}
}

// gist is "pass", "fail", a score or a cause.
func gist(v verdict.Verdict) string {
	switch v.Outcome {
	case verdict.Missing:
		return string(v.Cause)
	case verdict.Scored:
		return fmt.Sprint(*v.Score)
	}
	return v.Outcome.String()
}
