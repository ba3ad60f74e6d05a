package finding

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var update = flag.Bool("update", false, "write the list of codes into the docs")

const (
	page   = "../../../docs/reference/findings.md"
	marker = "<!-- The rest is made from the codes in internal/data/finding. -->\n"
)

var topics = []*topic{
	checking, reading, importing, benchmarks, judging, rewarding, measuring, fitting, labelling, auditing, history,
}

var flagName = regexp.MustCompile(`--[a-z-]+( [A-Z][A-Z@=+]*\b| \w+=[\w+]+)?`)

func TestDocsListEveryCodeOnce(t *testing.T) {
	var list strings.Builder
	listed := 0
	for _, topic := range topics {
		fmt.Fprintf(&list, "\n## %s\n\n| Code | Found when | What to do |\n|---|---|---|\n", topic.title)
		for _, code := range topic.codes {
			kind, severity := kinds[code], ""
			if kind.Severity == Error {
				severity = " (error)"
			}
			row := fmt.Sprintf("| `%s`%s | %s | %s |\n", code, severity, kind.When, kind.Advice)
			list.WriteString(flagName.ReplaceAllString(row, "`$0`"))
			listed++
		}
	}
	if listed != len(kinds) {
		t.Errorf("%d codes are listed and %d defined: a name is used twice, or a topic is left out",
			listed, len(kinds))
	}
	got, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	introduction, _, _ := strings.Cut(string(got), marker)
	want := introduction + marker + list.String()
	if *update {
		if err := os.WriteFile(page, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if diff := cmp.Diff(want, string(got)); diff != "" {
		t.Errorf("the docs differ from the table; -update writes them again:\n%s", diff)
	}
}
