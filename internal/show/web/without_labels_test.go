package web_test

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestEveryCountLeadsToItsRunsWithoutLabels(t *testing.T) {
	f := &fixture{T: t, dir: t.TempDir()}
	table := "run_id,agent,judge,trial,verdict\n"
	for number := range 60 {
		for j, judge := range []string{"a", "b", "c"} {
			for trial := range (number + j) % 4 {
				said := []string{"pass", "fail", "pass", "fail", "timeout"}[(number*(j+2)+number/7+trial)%5]
				table += fmt.Sprintf("r%d,agent-%d,%s,%d,%s\n", number, number%2, judge, trial+1, said)
			}
		}
	}
	path := filepath.Join(f.dir, "verdicts.csv")
	f.check(os.WriteFile(path, []byte(table), 0o600))
	f.overrule("init")
	f.overrule("import", path)
	v := f.view("--by", "agent")
	page := v.get("/")
	holds(t, page, "overrule label", "judges=disagree", "passed_by=a", "cause=not_judged", "value=agent-1")
	for _, count := range all(`<a href="(/runs[^"]*)">(\d+)</a>`, page) {
		path, want := count[0], count[1]
		got := fmt.Sprint(len(v.listed(path)))
		if must(url.Parse(path)).Query().Has("verdict") {
			got = all(`id="verdict-count">(\d+)`, v.get(path))[0][0]
		}
		if got != want {
			t.Errorf("the count %s leads to %s at %s", want, got, path)
		}
	}
	if list := v.get("/runs"); strings.Contains(list, `name="result"`) || !strings.Contains(list, "overrule label") {
		t.Error("the list offers false passes, or does not say how to get labels")
	}
}
