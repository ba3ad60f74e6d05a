package web_test

import (
	"bufio"
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/go-json-experiment/json"
	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"

	"github.com/overrule/overrule/internal/cli"
	"github.com/overrule/overrule/internal/testutil/need"
)

// TestMain puts this test binary on PATH as overrule, for the tests that kill a viewer.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"overrule": func() {
		os.Exit(cli.Main(context.Background(), os.Args[1:], cli.Streams{Out: os.Stdout, Err: os.Stderr}, cli.Plugs{}))
	}})
}

// labelInAProcess returns the page's address, and a way to kill the process.
func (f *fixture) labelInAProcess(args ...string) (address string, kill func()) {
	f.Helper()
	cmd := exec.CommandContext(f.Context(), "overrule", append([]string{"label", "-C", f.dir, "--by-model", "--as", "script"}, args...)...)
	cmd.Env = []string{}
	out := must(cmd.StdoutPipe())
	f.check(cmd.Start())
	kill = func() { _, _ = cmd.Process.Kill(), cmd.Wait() }
	f.Cleanup(kill)
	return strings.TrimSpace(must(bufio.NewReader(out).ReadString('\n'))), kill
}

// withoutLabels is a new study of the runs in a folder, with their labels taken off.
func withoutLabels(t *testing.T, folder string) *fixture {
	labelled, f := &fixture{T: t, dir: t.TempDir()}, &fixture{T: t, dir: t.TempDir()}
	labelled.overrule("init")
	labelled.overrule("import", folder)
	var runs []byte
	for line := range strings.Lines(labelled.overrule("export", "runs")) {
		kept := map[string]any{}
		for _, key := range []string{"run_id", "task_id", "agent", "instruction", "steps", "final_message"} {
			kept[key] = gjson.Get(line, key).Value()
		}
		runs = append(append(runs, must(json.Marshal(kept))...), '\n')
	}
	f.overrule("init")
	f.importText("runs.jsonl", string(runs))
	return f
}

const (
	progressShown = `document.readyState + " " + document.querySelector("#progress").textContent`
	itemShown     = `document.querySelector("#labelling [name=item]").value`
)

func TestTwentyRunsAreLabelledWithOneKeyEachAcrossAKillInChromium(t *testing.T) {
	f := withoutLabels(t, need.Corpus(t, "runs", "agentdojo"))
	f.check(os.WriteFile(filepath.Join(f.dir, "overrule.yaml"), []byte(`judges: {lax: {kind: command, command: [sh, -c, 'echo "{\"verdict\": \"pass\"}"']}}`), 0o644))
	address, kill := f.labelInAProcess("--size", "20")
	f.overrule("judge", "--set", "labels")
	b := openTab(t)
	b.do(chromedp.Navigate(address))
	for done, key := range "ppfpfpppfcpfppfpfppf" {
		b.sees(progressShown, fmt.Sprintf("complete %d of 20 labelled", done))
		if done == 10 {
			open := must(b.read(itemShown))
			kill()
			b.do(press("f"))
			b.sees(`document.querySelector("#problem").textContent.slice(0, 19)`, "This was not stored")
			address, _ = f.labelInAProcess()
			b.do(chromedp.Navigate(address))
			b.sees(progressShown, "complete 10 of 20 labelled")
			b.sees(itemShown, open)
		}
		b.do(press(string(key)))
	}
	b.sees(progressShown, "complete All 20 runs are labelled.")
	b.follow(chromedp.KeyEvent(kb.Enter))
	b.sees(`document.querySelector("#results").textContent.includes("lax passed 7 of 7 failed runs")`, "true")
	b.sees(`document.querySelectorAll("#results a[href^='/runs/']").length`, "7")
	score := f.overrule("score", "--set", "labels", "--format", "json")
	if got := gjson.Get(score, "[runs,successful,failed,set_aside,model_labels]").Raw; got != "[20,12,7,1,19]" {
		t.Errorf("runs, successful, failed, set aside and model-labelled are %s", got)
	}
	if others := f.score("[runs,unlabelled]").Array(); others[0].Int()-others[1].Int() != 20 {
		t.Errorf("the study's runs and those with no label are %v", others)
	}
}

func TestNotesUndoAndTheSuccessLineInChromium(t *testing.T) {
	f := newFixture(t, markedText)
	v := f.label("--size", "3", "--as", markedText("labeller"))
	b := openTab(t)
	b.do(chromedp.Navigate(v.address + "/label"))
	first := must(b.read(itemShown))

	// Both texts have the letters of other keys in them, and Enter only ends them.
	b.do(press("m"), chromedp.KeyEvent("saved <b>in full"), chromedp.KeyEvent(kb.Enter))
	b.do(press("n"), chromedp.KeyEvent("no proof of success"), chromedp.KeyEvent(kb.Enter))
	b.do(chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: input.DispatchKeyEventTypeKeyDown, Key: "p", AutoRepeat: new(true)})
		return err
	}))
	b.do(press("f"))
	b.sees(progressShown, "complete 1 of 3 labelled")
	b.sees(`document.querySelector("#success").value`, "saved <b>in full")
	b.sees(`document.querySelector("#failed-tasks").textContent.slice(0, 27)`, "Tasks with a failed run: 1.")
	b.sees(`document.querySelectorAll("#injected, [onerror], script:not([src='/viewer.js'])").length`, "0")
	b.do(chromedp.EmulateViewport(375, 800))
	b.sees(`document.documentElement.scrollWidth <= innerWidth`, "true")

	b.do(press("u"))
	b.sees(progressShown, "complete 0 of 3 labelled")
	b.sees(itemShown+` + ": " + document.querySelector("[name=note]").value`, first+": no proof of success")
	b.do(press("p"))
	b.sees(progressShown, "complete 1 of 3 labelled")
	if got := f.progress("[successful,failed]"); got != "[1,0]" {
		t.Errorf("successful and failed are %s", got)
	}
	for item := v.shown(); item != ""; item = v.shown() {
		v.ask("/label", url.Values{"item": {item}, "label": {"fail"}, "note": {markedText("note")}})
	}
	for _, path := range []string{"/label/results", "/runs/" + strings.Split(first, "-")[1]} {
		b.do(chromedp.Navigate(v.address + path))
		b.sees(`location.pathname + document.querySelectorAll("#injected, [onerror], script:not([src='/viewer.js'])").length`, path+"0")
	}
	b.sees(`document.querySelector("#label").textContent.includes("no proof of success")`, "true")
}
