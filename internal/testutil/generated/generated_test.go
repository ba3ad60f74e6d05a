package generated

import "testing"

func TestFillReplacesRegionsAndKeepsTheRest(t *testing.T) {
	const page = "top\n<!-- generated: a -->old<!-- end generated -->\nmiddle\n<!-- generated: b --><!-- end generated -->\nend\n"
	const want = "top\n<!-- generated: a -->\n\n1\n\n<!-- end generated -->\nmiddle\n<!-- generated: b -->\n\n2\n\n<!-- end generated -->\nend\n"
	if got, err := fill(page, map[string]string{"a": "1\n", "b": "2"}); got != want || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	for _, regions := range []map[string]string{{"a": "1"}, {"a": "1", "c": "3"}, {"a": "1", "b": "2", "c": "3"}} {
		if _, err := fill(page, regions); err == nil {
			t.Errorf("the page was filled with %v, which are not its regions", regions)
		}
	}
}

func TestProseSetsFlagsAndKeysAsCode(t *testing.T) {
	for text, want := range map[string]string{
		"give --col task=id, or --retry CAUSE.":                             "give `--col task=id`, or `--retry CAUSE`.",
		`"overrule label --size 9", or overrule audit run --set NAME again`: "`overrule label --size 9`, or `overrule audit run --set NAME` again",
		"with --fresh A judge":                                              "with `--fresh` A judge",
		"no task_id in `a_b --c`":                                           "no `task_id` in `a_b --c`",
		"a <think> block, 2*3":                                              `a \<think> block, 2\*3`,
	} {
		if got := Prose(text); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}
