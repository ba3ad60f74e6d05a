package cli

import (
	"fmt"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/show/document"
	"github.com/overrule/overrule/internal/workspace"
)

// showAsScore shows a document as if it were the result of score with those arguments.
func showAsScore(t *testing.T, doc *document.Document, args ...string) string {
	t.Helper()
	var out strings.Builder
	a := &app{Streams: Streams{Out: &out, Err: &out}, ws: &workspace.Workspace{}}
	root := a.root()
	score, _, err := root.Find([]string{"score"})
	if err != nil {
		t.Fatal(err)
	}
	score.RunE = func(cmd *cobra.Command, files []string) error {
		a.running, a.files = cmd, files
		return a.show(doc)
	}
	root.SetArgs(append([]string{"score"}, args...))
	if err := root.Execute(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestTextIsTheAnswerThenThreeWarningsThenTheNextCommand(t *testing.T) {
	doc := &document.Document{}
	doc.Sayf("The answer.")
	doc.Details.Sayf("A detail.")
	for i := range 5 {
		doc.Warnings.Addf(finding.ThinGroup, "doubt %d", i+1)
	}
	doc.Suggest("go on", "judge")
	warnings := func(n int) (lines string) {
		for i := range n {
			lines += fmt.Sprintf("warning: doubt %d\n", i+1)
		}
		return lines
	}
	const next = "Next, to go on: overrule judge\n"
	for flags, want := range map[string]string{
		"":          "The answer.\n" + warnings(3) + "\n--details shows 2 more warnings and the rest of the result.\n" + next,
		"--details": "The answer.\n\nA detail.\n" + warnings(5) + "\n" + next,
	} {
		if got := showAsScore(t, doc, strings.Fields(flags)...); got != want {
			t.Errorf("with %q the text is\n%s\nwant\n%s", flags, got, want)
		}
	}
}

func TestTheNextCommandReadsTheSameRuns(t *testing.T) {
	for _, c := range []struct {
		typed, step []string
		want        string
	}{
		{nil, []string{"errors", "my judge"}, "errors 'my judge'"},
		{[]string{"-C", "a b", "--set", "pilot", "--by", "agent"}, []string{"compare"}, "compare --set pilot -C 'a b'"},
		{[]string{"v.csv", "--col", "truth=gold", "--col", "run=id", "--pass-at", "0.5", "--threshold", "rm=0.7"},
			[]string{"errors", "rm"}, "errors rm v.csv --pass-at 0.5 --col truth=gold --col run=id --threshold rm=0.7"},
		{[]string{"--set", "pilot"}, []string{"score", "--set", "labels"}, "score --set labels"},
		{[]string{"--confidence", "0.9"}, []string{"compare"}, "compare --confidence 0.9"},
		{[]string{"-"}, []string{"compare"}, ""},
		{[]string{"v.csv", "--labels", "-"}, []string{"compare"}, ""},
		{[]string{"v.csv"}, []string{"judge"}, ""},
	} {
		doc := &document.Document{}
		doc.SuggestOnSameRuns("go on", c.step...)
		_, got, _ := strings.Cut(showAsScore(t, doc, c.typed...), "Next, to go on: overrule ")
		if strings.TrimSpace(got) != c.want {
			t.Errorf("after score %q, the next command is %q, want %q", c.typed, got, c.want)
		}
	}
}

func TestAStepThatRepeatsACommandKeepsItsFlags(t *testing.T) {
	doc := &document.Document{}
	doc.SuggestAgain("go on", "--min-tpr", "0.9")
	got := showAsScore(t, doc, "a b.csv", "--details", "--seed", "7", "--min-tpr", "0.5", "--criteria", "-C", "there")
	if want := "overrule score 'a b.csv' --criteria --seed 7 --min-tpr 0.9 -C there\n"; !strings.HasSuffix(got, want) {
		t.Errorf("the text is\n%s\nwant it to end with\n%s", got, want)
	}
}
