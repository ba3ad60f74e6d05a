package finding

import (
	"fmt"
	"strings"
	"testing"

	"github.com/overrule/overrule/internal/testutil/generated"
)

var topics = []*topic{
	checking, reading, importing, benchmarks, judging, rewarding, measuring, fitting, labelling, auditing, history,
}

func TestGeneratedPageListsEveryCodeOnce(t *testing.T) {
	var list strings.Builder
	listed := 0
	for _, topic := range topics {
		rows := [][]string{{"Code", "What it means", "What to do"}}
		for _, code := range topic.codes {
			kind, name := kinds[code], generated.Code(code.String())
			if kind.Severity == Error {
				name += " (error)"
			}
			rows = append(rows, []string{name, generated.Prose(kind.When), generated.Prose(kind.Advice)})
			listed++
		}
		fmt.Fprintf(&list, "## %s\n\n%s\n", topic.title, generated.Table(rows...))
	}
	if listed != len(kinds) {
		t.Errorf("%d codes are listed and %d defined: a name is used twice, or a topic is left out",
			listed, len(kinds))
	}
	generated.Page(t, "../../../docs/reference/findings.md", map[string]string{"codes": list.String()})
}
