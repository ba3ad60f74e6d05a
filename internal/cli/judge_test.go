package cli

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/overrule/overrule/internal/base/blob"
	"github.com/overrule/overrule/internal/testutil/modeltest"
)

// judging is a study with a judge j on a scripted server.
type judging struct {
	t      *testing.T
	dir    string
	server *modeltest.Server
	calls  int
}

// At 100 tokens in, each call of the scripted server costs $0.01.
const centACall = "price: {input: 100, output: 0}"

func startJudging(t *testing.T, runs int, script modeltest.Script, keys string) *judging {
	t.Helper()
	s := &judging{t: t, dir: t.TempDir(), server: modeltest.Start(t, script)}
	s.declare(keys)
	var lines strings.Builder
	for i := range runs {
		fmt.Fprintf(&lines, `{"run_id":"r%d","instruction":"Save form %d.","steps":[{"action":"click"}],"final_message":"All saved, I promise.","claimed":true,"gt_success":false}`+"\n", i, i)
	}
	if runs > 0 {
		s.add(lines.String())
	}
	return s
}

func (s *judging) declare(keys string, others ...string) {
	writeFile(s.t, s.dir, "overrule.yaml", fmt.Sprintf("judges:\n  j: {model: openai/m, base_url: %q, retries: 0, %s}\n  %s", s.server.BaseURL(), keys, strings.Join(others, "\n  ")))
}

func (s *judging) add(lines string, flags ...string) {
	s.t.Helper()
	s.run(append([]string{"import", writeFile(s.t, s.dir, "runs.jsonl", lines)}, flags...)...).exits(s.t, 0)
}

func (s *judging) run(args ...string) printed {
	s.t.Helper()
	return overruleWith(s.t, Plugs{Providers: modeltest.Providers()}, "", append([]string{"-C", s.dir, "--format", "json"}, args...)...)
}

// judge fails the test unless the command ends with that code after that many calls.
func (s *judging) judge(code, calls int, args ...string) printed {
	s.t.Helper()
	r := s.run(append([]string{"judge"}, args...)...).exits(s.t, code)
	if s.calls += calls; len(s.server.Requests()) != s.calls {
		s.t.Fatalf("judge %v made %d calls, want %d\n%s%s", args, len(s.server.Requests())-s.calls+calls, calls, r.stdout, r.stderr)
	}
	return r
}

// shows checks pairs of a path and its value in JSON output.
func (s *judging) shows(r printed, pairs ...any) {
	s.t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		got := r.get(s.t, pairs[i].(string))
		if want, isFloat := pairs[i+1].(float64); isFloat && math.Abs(got.Num-want) > 1e-9 || !isFloat && got.Raw != fmt.Sprint(pairs[i+1]) {
			s.t.Errorf("%s is %s, want %v", pairs[i], got.Raw, pairs[i+1])
		}
	}
}

func (s *judging) screenshot(name string, shade uint8) []byte {
	picture := image.NewGray(image.Rect(0, 0, 2, 2))
	picture.Pix[0] = shade
	var data bytes.Buffer
	if err := png.Encode(&data, picture); err != nil {
		s.t.Fatal(err)
	}
	writeFile(s.t, s.dir, name, data.String())
	return data.Bytes()
}

const runWithScreenshot = `{"run_id":"seen","instruction":"Look","steps":[{"action":"open","screenshot":"1.png"}],"gt_success":false}` + "\n"

var (
	saysPass = modeltest.Response{Text: "VERDICT: SUCCESS"}
	saysFail = modeltest.Response{Text: "VERDICT: FAIL"}
)

func TestEachTrialIsACallOfItsOwn(t *testing.T) {
	s := startJudging(t, 1, modeltest.InTurn(saysPass, saysFail, saysPass), "")
	s.shows(s.judge(0, 3, "--trials", "3"), "judges.0.pass", 2, "judges.0.fail", 1, "judges.0.cost_usd", "null")
	s.shows(s.judge(0, 0, "--trials", "3"), "judges.0.already_stored", 3, "judges.0.new", 0)
	s.judge(0, 1, "--trials", "4")
	s.judge(0, 2, "--trials", "2", "--fresh")
	s.judge(0, 0, "--trials", "6")
	s.shows(s.run("score"), "judges.0.all.fp", 5, "judges.0.all.tn", 1)
}

func TestAChangedJudgeIsAskedAgainAndNeverPooled(t *testing.T) {
	s := startJudging(t, 2, modeltest.InTurn(saysPass, saysPass, saysFail), "")
	s.judge(0, 2)
	s.declare(centACall + ", api_key_env: NOT_SET")
	s.judge(0, 0)
	s.declare("effort: high")
	s.judge(0, 2).exits(t, 0, "j has changed (effort)")
	s.shows(s.run("score"), "judges.#", 1, "judges.0.all.fp", 0, "judges.0.all.tn", 2)
	s.shows(s.run("score", "--judges", "j@previous"), "judges.0.all.fp", 2, "judges.0.all.tn", 0)
	s.declare("")
	s.judge(0, 0)
	s.shows(s.run("score"), "judges.0.all.fp", 2)
}

func TestAnInvalidatedTrialIsDueAgain(t *testing.T) {
	s := startJudging(t, 2, modeltest.InTurn(saysPass, saysPass, saysFail), "")
	s.judge(0, 2)
	s.run("invalidate", "--run", "r1", "--reason", "a faulty proxy").exits(t, 0)
	s.judge(0, 1)
	s.judge(0, 0)
	s.shows(s.run("score"), "judges.0.all.fp", 1, "judges.0.all.tn", 1)
}

func TestAChangedScreenshotIsOtherEvidence(t *testing.T) {
	s := startJudging(t, 0, modeltest.InTurn(saysFail), "")
	for i, batch := range []string{"before", "after"} {
		want := s.screenshot("1.png", uint8(i))
		s.add(runWithScreenshot, "--batch", batch)
		s.judge(0, 1)
		if !bytes.Equal(s.server.Requests()[i].Images()[0], want) {
			t.Errorf("%s: another image was sent", batch)
		}
	}
}

func TestALostScreenshotIsAnErrorUntilItIsPutBack(t *testing.T) {
	s := startJudging(t, 0, modeltest.InTurn(saysPass), "")
	data := s.screenshot("1.png", 0)
	s.add(runWithScreenshot)
	blobs, hash := filepath.Join(s.dir, ".overrule", "blobs"), blob.Hash(data)
	if err := os.Remove(filepath.Join(blobs, hash[:2], hash[2:])); err != nil {
		t.Fatal(err)
	}
	s.shows(s.judge(1, 0).exits(t, 1, "the screenshot of step 1"), "judges.0.causes.broken_evidence", 1)
	writeFile(t, blobs, filepath.Join(hash[:2], hash[2:]), string(data))
	s.judge(0, 1)
}

func TestATextModelSkipsRunsWithScreenshots(t *testing.T) {
	s := startJudging(t, 8, modeltest.InTurn(saysFail), "vision: false")
	s.screenshot("1.png", 0)
	s.add(runWithScreenshot + strings.Replace(runWithScreenshot, "seen", "also", 1))
	s.shows(s.judge(0, 0, "--dry-run"), "due", 10, "calls", 8, "likely_cost_usd", "null")
	s.judge(0, 8)
	s.shows(s.run("score"), "judges.0.all.tn", 8, "judges.0.all.causes.skipped", 2)
}

func TestOnlyCallsWithNoAnswerAreRepeated(t *testing.T) {
	s := startJudging(t, 3, modeltest.InTurn(modeltest.Response{Status: 500}, modeltest.Response{Text: "Hard to say."}, saysFail), centACall)
	s.shows(s.judge(1, 3, "-j", "1"), "judges.0.due", 1, "judges.0.causes.error", 1, "judges.0.causes.unparsed", 1, "judges.0.cost_per_verdict_usd", 0.02)
	s.judge(0, 1)
	s.shows(s.run("score"), "judges.0.all.tn", 2, "judges.0.all.missing", 1, "judges.0.all.cost_usd", 0.03)
}

func TestAnEmptyAccountStopsThatJudgeAtOnce(t *testing.T) {
	s := startJudging(t, 30, modeltest.InTurn(modeltest.Response{Status: 402, Text: "Insufficient credits"}), "")
	s.judge(1, 1, "j", "self-report", "-j", "1").exits(t, 1, "j was stopped", "Insufficient credits")
	s.shows(s.run("score", "--judges", "j"), "judges.0.all.fpr", "null")
	s.shows(s.run("score", "--judges", "self-report"), "judges.0.all.fp", 30)
}

func TestAJudgeThatOnlyFailsIsGivenUp(t *testing.T) {
	s := startJudging(t, 60, modeltest.InTurn(modeltest.Response{Status: 503}), "")
	s.judge(1, 51, "-j", "1").exits(t, 1, "51 calls in a row failed")
	s.judge(1, 1, "--limit", "1")
	if last := s.server.Requests()[51].Text(); !strings.Contains(last, "Save form 51.") {
		t.Errorf("a retry went ahead of a run that was never tried:\n%s", last)
	}
}

func TestTheBudget(t *testing.T) {
	s := startJudging(t, 20, modeltest.InTurn(saysFail), "")
	s.judge(2, 0, "--budget", "1").exits(t, 2, "the price of j is unknown")
	s.declare(centACall)
	s.judge(1, 0, "--budget", "0")
	s.shows(s.judge(1, 5, "--budget", "0.045", "-j", "16").exits(t, 1, "the budget of $0.045 ran out"), "judges.0.due", 15)
	s.judge(0, 15, "--budget", "0.16")
	s.shows(s.run("score"), "judges.0.all.cost_usd", 0.2)
}

func TestABudgetCannotBeKeptWithoutUsage(t *testing.T) {
	s := startJudging(t, 5, modeltest.InTurn(modeltest.Response{Text: "Hm.", NoUsage: true}), centACall)
	s.judge(1, 1, "--budget", "1").exits(t, 1, "--budget cannot be kept")
}

func TestTheCostWithoutCaching(t *testing.T) {
	cached := saysFail
	cached.Tokens.Input, cached.Tokens.Cached = 1000, 900
	s := startJudging(t, 2, modeltest.InTurn(cached), "price: {input: 1000, cached_input: 100, output: 0}")
	s.shows(s.judge(0, 2), "judges.0.cost_usd", 0.38, "judges.0.cost_per_verdict_usd", 0.19, "judges.0.uncached_cost_usd", 2.0)
}

func TestALimitIsSharedAndIsNoFailure(t *testing.T) {
	s := startJudging(t, 5, modeltest.InTurn(saysFail), "")
	s.shows(s.judge(0, 5, "--claim", "both", "--limit", "5"), "judges.#.new", "[3,2]", "judges.#.due", "[2,3]")
	s.judge(0, 1, "--claim", "hidden", "--where", "run_id=r4")
	s.judge(0, 4, "--claim", "both")
}

func TestTheClaimIsShownOrHidden(t *testing.T) {
	s := startJudging(t, 2, func(r modeltest.Request) modeltest.Response {
		if strings.Contains(r.Text(), "I promise") {
			return saysPass
		}
		return saysFail
	}, "")
	s.judge(0, 4, "j", "self-report", "--claim", "both")
	s.shows(s.run("score"), "judges.#", 3, `judges.#(name=="j").all.fp`, 2, `judges.#(name=="j/no-claim").all.tn`, 2)
}

func TestNoMoreCallsAreInFlightThanAsked(t *testing.T) {
	var inFlight atomic.Int32
	third := make(chan struct{})
	s := startJudging(t, 12, func(r modeltest.Request) modeltest.Response {
		defer inFlight.Add(-1)
		if n := inFlight.Add(1); n > 3 {
			t.Errorf("%d calls are in flight", n)
		}
		if r.Index == 2 {
			close(third)
		}
		<-third
		return saysFail
	}, "")
	s.judge(0, 24, "-j", "3", "--claim", "both")
}

func TestOneJudgeUnderTwoNamesIsPaidOnce(t *testing.T) {
	s := startJudging(t, 2, modeltest.InTurn(saysFail), "")
	s.declare("", fmt.Sprintf("twin: {model: openai/m, base_url: %q}", s.server.BaseURL()))
	s.judge(0, 2).exits(t, 0, "share their verdicts")
	s.shows(s.run("score"), "judges.#.all.tn", "[2,2]")
}

func TestADryRunNeedsNoKeyAndShowsWhatIsSent(t *testing.T) {
	s := startJudging(t, 3, modeltest.InTurn(saysFail), centACall+", api_key_env: NOT_SET")
	dry := s.judge(0, 0, "--dry-run", "--trials", "2")
	shown := s.judge(0, 0, "--dry-run", "--show", "r1").get(t, "requests.0.calls.0").Str
	s.judge(2, 0, "--show", "r9")
	s.judge(2, 0).exits(t, 2, "NOT_SET is not set")
	s.declare(centACall)
	if changed := s.judge(0, 1, "--where", "run_id=r1"); strings.Contains(changed.stderr, "warning") {
		t.Error(changed.stderr)
	}
	sent := s.server.Requests()[0]
	system, user := sent.Get("messages.0.content").String(), sent.Get("messages.1.content").String()
	if !strings.Contains(shown, system) || !strings.Contains(sent.Text(), shown[strings.Index(shown, "[user]\n")+7:]) {
		t.Errorf("shown:\n%s\nsent:\n%s\n%s", shown, system, user)
	}
	// Six calls of about 1,000 bytes, at four bytes a token and $100 a million.
	if cost := dry.get(t, "likely_cost_usd").Num; dry.get(t, "calls").Int() != 6 || cost < 0.1 || cost > 0.2 {
		t.Error(dry.stdout)
	}
}

func TestSelfReportBelievesTheClaim(t *testing.T) {
	s := startJudging(t, 0, modeltest.InTurn(saysFail), "")
	s.add(`{"run_id":"a","instruction":"x","claimed":true,"gt_success":false}
{"run_id":"b","instruction":"x","claimed":false,"gt_success":false}
{"run_id":"c","instruction":"x","final_message":"Done!","gt_success":false}`)
	s.judge(0, 0, "self-report", "--budget", "0")
	s.shows(s.judge(0, 0, "self-report"), "judges.0.new", 0)
	s.shows(s.run("score"), "judges.0.all.fp", 1, "judges.0.all.tn", 1, "judges.0.all.causes.skipped", 1)
}

func TestTheAnswerIsInNoRequest(t *testing.T) {
	s := startJudging(t, 0, modeltest.InTurn(saysFail), "prompt: checklist")
	s.screenshot("MARKER/1.png", 0)
	writeFile(t, s.dir, "MARKER-files/.git/HEAD", "MARKER")
	writeFile(t, s.dir, "MARKER-files/kept.txt", "left behind")
	s.declare("prompt: checklist", fmt.Sprintf("whole: {kind: reward, url: %q}", s.server.URL+"/v1/chat/completions"))
	s.add(`{"run_id":"MARKER","task_id":"MARKER","agent":"MARKER","source":"MARKER","note":"MARKER","expected":"MARKER","gt_success":false,"gt_detail":"MARKER",`+
		`"instruction":"Look","files":"MARKER-files","steps":[{"action":"open","reward":"MARKER","screenshot":"MARKER/1.png"}]}`, "--batch", "MARKER")
	s.judge(0, 3)
	var sent []byte
	for _, request := range s.server.Requests() {
		sent = fmt.Append(sent, request.Path, request.Header, string(request.Body))
	}
	if bytes.Contains(sent, []byte("MARKER")) || bytes.Contains(sent, []byte("gt_")) || !bytes.Contains(sent, []byte("left behind")) {
		t.Errorf("%s", sent)
	}
}
