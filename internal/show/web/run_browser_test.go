package web_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/tidwall/gjson"

	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/study"
)

func printed(step, lines int) (output string) {
	for i := range lines {
		output += fmt.Sprintf("step %d printed line %d of its output\n", step, i+1)
	}
	return output
}

// addCodingRun stores 150 steps with more output than a page holds. Step 40 has an error,
// and step 120 a failing test in the middle of its output.
func (f *fixture) addCodingRun() (path string) {
	r := &run.Run{Key: run.Key{ID: "coding"}, Content: run.Content{Instruction: "Mend the tax rate."}}
	for i := 1; i <= 150; i++ {
		r.Steps = append(r.Steps, run.Step{Tool: "bash", Action: fmt.Sprintf(`{"command":"echo %d"}`, i), Observation: printed(i, 100)})
	}
	r.Steps[39].Observation += "bash: tox: command not found"
	r.Steps[119].Observation += "FAILED test_tax.py::test_rate\n" + printed(0, 100)
	f.update(func() {
		patch := "--- a/tax.py\n+++ b/tax.py\n@@ -1 +1 @@\n-return 19\n+return '" + markup + "'\n"
		r.Files = []run.File{{Path: "patch.diff", Hash: f.put(patch), Size: int64(len(patch))}}
		id, _, err := f.tx.AddRun(r)
		f.check(err)
		l := label.Ordinary(false, label.Checked)
		l.Detail = printed(0, 2000) + "=== 1 failed in 2s ==="
		must(f.tx.AddLabel(id, l))
		path = fmt.Sprint("/runs/", id)
	})
	return path
}

// onScreen is an expression for the text of the elements of a kind that a reader can see now.
func onScreen(selector string) string {
	return fmt.Sprintf(`[...document.querySelectorAll(%q)].filter((e) => {
		const box = e.getBoundingClientRect();
		return e.checkVisibility() && box.top >= 0 && box.bottom <= innerHeight;
	}).map((e) => e.textContent.trim()).join("|")`, selector)
}

func TestALongCodingRunIsReadByKeysInChromium(t *testing.T) {
	f := newFixture(t, plainText)
	path := f.addCodingRun()
	v := f.view()
	b := openTab(t)
	const current = `location.hash + " " + document.querySelector(".outline [aria-current] small")?.textContent`
	const atTop = `Math.abs(document.querySelector(location.hash).getBoundingClientRect().top) < 60`

	b.do(chromedp.Navigate(v.address + path))
	b.sees(onScreen("#label mark"), "=== 1 failed in 2s ===")
	b.do(press("t"))
	b.sees(current+"+"+onScreen(".transcript mark"), "#step-120 120FAILED test_tax.py::test_rate")
	b.sees(atTop, "true")
	b.do(press("s"), press("s"), press("w"))
	b.sees(current, "#step-121 121")
	b.do(press("e"))
	b.sees(current+"+"+onScreen(".transcript mark"), "#step-40 40bash: tox: command not found")

	b.do(press("g"))
	b.sees(onScreen("#patch .deleted"), "return 19")
	b.sees(`document.querySelector("#patch .added").textContent.includes("<script>") && !document.querySelector("#injected")`, "true")
	b.sees(`[...CSS.highlights.get("keyword") ?? []].map((r) => r.startContainer.data.slice(r.startOffset, r.endOffset))`, "return,return")

	// The page had no room for this step's middle, which opens in place all the same.
	b.do(chromedp.Navigate("about:blank"), chromedp.Navigate(v.address+path+"#step-140"))
	b.sees(current+"+("+atTop+")", "#step-140 140true")
	const middle = `document.querySelector("#step-140").innerText.includes("step 140 printed line 50 of")`
	b.sees(middle, "false")
	b.do(chromedp.Click(chromedp.CSS("#step-140 .fold summary")))
	b.sees(middle, "true")

	b.do(press("o"))
	b.sees(`document.querySelectorAll(".fold:not([open]), .elsewhere").length`, "0")
	b.sees(`document.querySelector(".transcript").textContent.split(" of its output").length - 1`, "15100")
	b.sees(current+"+("+atTop+")", "#step-140 140true")
	b.do(press("o"))
	b.sees(`[...document.querySelectorAll(".fold[open]")].map((fold) => fold.closest("li").id)`, "step-140")

	// A key is a letter in a field, and the outline is behind a button on a phone.
	b.sees(`document.body.appendChild(document.createElement("textarea")).focus({preventScroll: true})`, "undefined")
	b.do(press("t"))
	b.sees(`location.hash + document.querySelector("textarea").value`, "#step-140t")
	b.do(chromedp.EmulateViewport(375, 800))
	b.do(chromedp.Click(chromedp.CSS(`[data-move="outline"]`)), chromedp.Click(chromedp.CSS(`.outline a.error`)))
	b.sees(current+"+"+onScreen(".transcript mark"), "#step-40 40bash: tox: command not found")
	b.sees(`document.documentElement.scrollWidth <= innerWidth`, "true")
}

func TestARunPageCountsTheFreshTrialsOfAHardSetInChromium(t *testing.T) {
	f := newFixture(t, plainText)
	f.update(func() {
		members := []study.Member{{Run: 1, SelectedBy: []string{"lax"}}}
		must(f.tx.AddSet(study.Set{Name: "mined", Kind: study.HardSet}, members))
	})
	f.update(func() {
		fresh := verdict.Attempt{Verdict: verdict.Verdict{Outcome: verdict.Fail}, Reply: f.put("a fresh look")}
		f.check(f.tx.AddAttempt(1, f.judges[2].ID, 2, fresh))
	})
	const set = "mined@candidates"
	exported := func(flags ...string) string {
		var trials []string
		for row := range strings.Lines(f.overrule(slices.Concat([]string{"export", "verdicts"}, flags)...)) {
			if gjson.Get(row, "run_id").Str == "run-1" && gjson.Get(row, "judge").Str == "lax" {
				trials = append(trials, fmt.Sprint("trial ", gjson.Get(row, "trial"), " ", gjson.Get(row, "verdict")))
			}
		}
		return strings.Join(trials, ",")
	}
	inSet, inAll := exported("--set", set), exported()
	if inSet != "trial 2 fail" || inAll != "trial 1 pass" {
		t.Fatalf("the export has %q in the set, and %q outside it", inSet, inAll)
	}
	whole, narrowed := f.view(), f.view("--set", set)
	b := openTab(t)
	const counted = `[...[...document.querySelectorAll(".verdicts")].find((j) => j.querySelector("h3").textContent.startsWith("lax"))
		.querySelectorAll(".trial:not(.superseded)")].map((t) => t.querySelector("small").textContent + " " + t.querySelector(".mark").textContent)`

	b.do(chromedp.Navigate(whole.address + "/runs/1"))
	b.sees(counted, inAll)
	b.do(chromedp.Navigate(narrowed.address + "/runs/1"))
	b.sees(counted, inSet)
	b.do(chromedp.Navigate(narrowed.address + "/runs/2"))
	b.sees(`document.querySelector("#counted-in").textContent.includes("outside")`, "true")

	b.do(chromedp.Navigate(whole.address + "/runs?set=" + set))
	b.follow(chromedp.Click(chromedp.CSS(".runs tbody a")))
	b.sees(counted, inSet)
	const linksOutOfTheSet = `[...document.querySelectorAll("a[href^='/runs'], a[href^='/review']")]
		.filter((a) => new URL(a.href).searchParams.get("set") !== "` + set + `").map((a) => a.href)`
	b.sees(linksOutOfTheSet, "")
	b.follow(chromedp.Click(chromedp.CSS(".trial:not(.superseded):has(+ .superseded) a")))
	b.sees(`document.querySelector("#reply code").textContent + document.body.textContent.includes("not counted")`, "a fresh lookfalse")
	b.sees(linksOutOfTheSet, "")
}

func TestARunPageTakesInANewVerdictInChromium(t *testing.T) {
	f := newFixture(t, plainText)
	v := f.view()
	b := openTab(t)
	const shown = `document.querySelector("#verdicts").textContent.includes("a second look")`
	b.do(chromedp.Navigate(v.address + "/runs/1"))
	b.sees(shown, "false")
	f.update(func() {
		again := verdict.Attempt{Verdict: verdict.Verdict{Outcome: verdict.Fail}, Reply: f.put("a second look")}
		f.check(f.tx.AddAttempt(1, f.judges[2].ID, 2, again))
	})
	b.sees(shown, "true")
}
