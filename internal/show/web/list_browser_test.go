package web_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// listState is the label in the form, the list's length and the address of its CSV.
const listState = `[document.querySelector("[name=label]").value, document.querySelector("#run-count").textContent,
	document.querySelector('a[href^="/runs.csv"]').search].join("|")`

func TestBackShowsTheFilterThatTheListAppliesInChromium(t *testing.T) {
	f := newFixture(t, plainText)
	v := f.view()
	b := openTab(t)
	every := fmt.Sprintf("|%d runs|", fixtureRuns)
	failed := fmt.Sprintf("failed|%d runs|?label=failed", f.score("failed").Int())
	b.open(v.address + "/runs")
	b.sees(listState, every)
	b.do(chromedp.Focus(chromedp.CSS("[name=label]")), chromedp.KeyEvent(kb.ArrowDown))
	b.follow(chromedp.KeyEvent(kb.Enter))
	b.sees(listState, failed)
	b.value("history.back()")
	b.sees(listState, every)
	b.value("history.forward()")
	b.sees(listState, failed)
}

func TestMenusFollowTheKeyboardAndTheStudyInChromium(t *testing.T) {
	f := newFixture(t, plainText)
	v := f.view()
	b := openTab(t)
	b.open(v.address + "/runs")
	b.do(chromedp.Focus(chromedp.CSS("[name=judge]")))
	for range 3 {
		b.do(chromedp.KeyEvent(kb.ArrowDown))
	}
	const menu = `[location.search, document.activeElement.name, document.activeElement.value].join("|")`
	b.sees(menu, "|judge|lax")

	// The new judge comes before the chosen one, which stays chosen.
	f.judgeAll("another")
	b.sees(`[...document.activeElement.options].map((option) => option.value)`,
		",another,careful,careful/no-claim,lax,scorer")
	b.sees(menu, "|judge|lax")
	b.follow(chromedp.KeyEvent(kb.Enter))
	b.sees(menu, "?judge=lax|judge|lax")

	// A choice with the mouse, which is a change with no key, applies at once.
	b.value(`(() => {
		const label = document.querySelector("[name=label]");
		label.value = "failed";
		label.dispatchEvent(new Event("change", {bubbles: true}));
	})()`)
	b.sees("location.search", "?judge=lax&label=failed")
}

func TestASearchTakesWordsInAnyOrderAndAPartOfATaskInChromium(t *testing.T) {
	texts := map[string]string{
		"Instruction 5.": "Change the customer's VAT number.", "Instruction 6.": "The VAT rate is wrong: change it.",
		"Instruction 7.": "Change the address.", "task-2": "tau2/airline/7", "task-3": "shop/Billing-12",
		"task-4": "shop/billing-1",
	}
	f := newFixture(t, func(field string) string {
		if text, found := texts[field]; found {
			return text
		}
		return field
	})
	v := f.view()
	b := openTab(t)
	for _, c := range []struct{ field, typed, runs string }{
		{"text", "change VAT", "5 6"},
		{"text", `"change the" vat`, "5"},
		{"task", "airline/7", "8 9 10 11"},
		{"task", "billing", "12 13 14 15 16 17 18 19"},
		// A whole id is that task alone, though others start with it.
		{"task", "task-1", "4 5 6 7"},
	} {
		b.open(v.address + "/runs")
		b.do(chromedp.SendKeys(chromedp.CSS("[name="+c.field+"]"), c.typed))
		b.follow(chromedp.KeyEvent(kb.Enter))
		b.sees(`[...document.querySelectorAll(".which a")].map((a) => a.textContent)`,
			"run-"+strings.ReplaceAll(c.runs, " ", ",run-"))
	}
}

func TestANewlyMinedSetShowsItsCandidatesInChromium(t *testing.T) {
	f := newFixture(t, plainText)
	v := f.view()
	b := openTab(t)
	b.open(v.address)
	// No run of these tasks has been audited for the fixture's own hard set.
	mined := f.overrule("hardset", "--name", "mined", "--judges", "lax", "--format", "json",
		"--where", "task_id=task-10", "--where", "task_id=task-11", "--where", "task_id=task-12", "--where", "task_id=task-13")
	candidates := fmt.Sprint(strings.Count(mined, `"direction"`))
	const link = `.sets a[href="/?set=mined"]`
	b.sees("document.querySelector(`"+link+"`)?.textContent", "mined")
	b.follow(chromedp.Click(chromedp.CSS(link)))
	b.sees(`document.querySelector(".done").textContent.includes("its candidates")`, "true")
	b.sees(`document.querySelector(".counts a").textContent`, candidates)
	b.follow(chromedp.Click(chromedp.CSS(`.top nav a[href^="/runs"]`)))
	b.sees(`document.querySelector("#run-count").textContent`, candidates+" runs")
}

func TestAListNamesWhatNarrowsIt(t *testing.T) {
	v := newFixture(t, plainText).view("--set", "hard", "--split", "test")
	holds(t, v.get("/runs"), "only the set hard; the test tasks")
	holds(t, v.get("/"), "Only the set hard; the test tasks")
}

func TestATrapIsCalledOneInTheListItsMenuAndItsCSV(t *testing.T) {
	v := newFixture(t, plainText).view()
	holds(t, v.get("/runs?source=truncated"), `value="truncated" selected>traps<`, `data-title="claim">trap<`)
	holds(t, v.get("/runs.csv?source=truncated"), ",failed,trap,")
	first := regexp.MustCompile(`/runs/\d+`).FindString(v.get("/runs?source=truncated"))
	holds(t, v.get(first), "source <b>trap</b>")
}
