package web_test

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// weakOnOneSite is a study whose judge passes most failed runs of one site, and is otherwise
// wrong on every tenth run.
func weakOnOneSite(t *testing.T) *fixture {
	f := &fixture{T: t, dir: t.TempDir()}
	var lines strings.Builder
	for n := range 300 {
		succeeded, site := n%3 == 0, []string{"shop", "mail", markup, "shop"}[n%4]
		wrong := n%10 == 1 || !succeeded && site == markup && n%7 != 0
		fmt.Fprintf(&lines, `{"run_id":"r%d","task_id":"t%d","site":%s,"gt_success":%t,"j_verdict":%t,"j_reason":%[3]s}`+"\n",
			n, n/2, gjson.AppendJSONString(nil, site), succeeded, succeeded != wrong)
	}
	f.overrule("init")
	f.importText("verdicts.jsonl", lines.String())
	return f
}

func TestEveryCountOfErrorsLeadsToItsRuns(t *testing.T) {
	f := weakOnOneSite(t)
	v := f.view()
	for _, split := range []string{"", "test", "all"} {
		page := v.get("/errors?split=" + split)
		if strings.Contains(page, "<img") || strings.Contains(page, "\x1b") {
			t.Error("a column's value or a reason became markup")
		}
		if warned := strings.Contains(page, "will flatter it"); warned != (split != "") {
			t.Errorf("with the split %q, the warning about the test tasks is shown: %t", split, warned)
		}
		var counts []string
		for _, link := range all(`href="(/runs\?[^"]*)">(\d+)<`, page) {
			counts = append(counts, link[1])
			if listed := len(v.listed(link[0])); fmt.Sprint(listed) != link[1] {
				t.Errorf("%s lists %d runs, and its count is %s", link[0], listed, link[1])
			}
		}
		printed := f.overrule("errors", "j", "--split", split, "--format", "json")
		var want []string
		for _, count := range gjson.GetMany(printed, "false_passes.#", "false_fails.#",
			"patterns.#.[with_counts.runs,with_counts.wrong,without_counts.runs,without_counts.wrong]|@flatten") {
			for _, one := range count.Array() {
				want = append(want, one.Raw)
			}
		}
		if want = slices.DeleteFunc(want, func(n string) bool { return n == "0" }); len(want) < 6 || !slices.Equal(counts, want) {
			t.Errorf("the page has the counts %v, and the command %v", counts, want)
		}
		first := all(`href="(/runs/\d+)">([^<]+)<`, page)[0]
		if id := gjson.Get(printed, "false_passes.0.run_id").Str; first[1] != id || !strings.Contains(v.get(first[0]), id) {
			t.Errorf("the first error is %v, want %s", first, id)
		}
	}
	for _, path := range []string{
		"/errors?judge=none", "/errors?split=dev", "/runs?errors_of=j&direction=up", "/runs?errors_of=j&direction=false_pass&with=nothing",
	} {
		if status := v.ask(path, nil).status; status != http.StatusBadRequest {
			t.Errorf("%s: status %d", path, status)
		}
	}
}

func TestACalibratedJudgesErrorsAreStillListed(t *testing.T) {
	v := newFixture(t, markedText).view()
	page := v.get("/errors?judge=" + url.QueryEscape(markedText("scorer")))
	link := all(`href="(/runs\?[^"]*)">(\d+)<`, page)[0]
	if !strings.Contains(page, "was tuned on") || strings.Contains(page, "<img") || fmt.Sprint(len(v.listed(link[0]))) != link[1] {
		t.Errorf("the page is\n%s", page)
	}
}
