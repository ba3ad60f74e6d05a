package cli

import "testing"

func TestPanelsOfAFile(t *testing.T) {
	path := writeFile(t, t.TempDir(), "v.csv", halvedTable())
	overrule(t, "panel", path, "--format", "json").exits(t, 0).has(t, "panels.#.[rule,all.fp]", `[["all",0],["majority",0],["any",180]]`)
	overrule(t, "panel", path, "--judges", "a,b", "--details").exits(t, 0, `With the rule "all", the panel of 2 judges passed 0 of 200`, "all(a, b) passed 0 of 200 failed runs", "any(a, b) passed 80 of 200")
	overrule(t, "panel", path, "--max-fpr", "0.05", "--format", "json").exits(t, 0).has(t, "[met,choice.name,choice.test.runs]", `[true,"all(a, b)",200]`)
	overrule(t, "panel", path, "--max-fpr", "0.01").exits(t, 3, "takes 299 failed runs, each from a different task, in the test half")
	overrule(t, "panel", path, "--judges", "a", "--max-fpr", "0.05").exits(t, 3, "the lowest FPR is 20%")
	overrule(t, "panel", path, "--judges", "a").exits(t, 2, "two judges")
	overrule(t, "panel", path, "--rule", "most").exits(t, 2, "not a panel rule")
	overrule(t, "panel", path, "--rule", "all", "--save", "p").exits(t, 2, "in a study")
}

func TestAStoredPanelIsAJudge(t *testing.T) {
	_, run := inStudy(t, Plugs{}, "", writeFile(t, t.TempDir(), "v.csv", halvedTable()))
	run("", "panel", "--judges", "a,rm", "--rule", "any", "--save", "either").exits(t, 0)
	run("", "panel", "--max-fpr", "0.05", "--save", "best").exits(t, 0)
	run("", "score", "--judges", "either,best").exits(t, 0).has(t, "judges.#.[name,all.fp,all.runs]", `[["best",0,200],["either",140,400]]`)
	run("", "compare", "--judges", "either,best").exits(t, 0).has(t, "pairs.0.runs", "200")

	run("", "panel", "--max-fpr", "0.01", "--save", "missed").exits(t, 3)
	run("", "score", "--judges", "missed").exits(t, 2)
	run("", "panel", "--rule", "all", "--save", "a").exits(t, 2, "a judge already")
	run("", "panel", "--judges", "a,best", "--rule", "all", "--save", "nested").exits(t, 2, "cannot be a member")

	run("", "calibrate", "--max-fpr", "0.05").exits(t, 0)
	run("", "score", "--judges", "either").exits(t, 0, "panel_changed").has(t, "judges.0.all.[fp,runs]", "[21,200]")
	run("", "panel", "--forget", "either").exits(t, 0)
	run("", "score", "--judges", "either").exits(t, 2)
}
