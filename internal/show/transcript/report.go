package transcript

import (
	"fmt"
	"strings"

	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/data/steps"
)

// testReport lays out SWE-bench's report: its groups of tests, with the names of those that
// failed, and then the report itself. It is nil for any other text.
func (p *Page) testReport(text string) (blocks []Block) {
	report, ok := steps.ParseObject(text)
	if !ok {
		return nil
	}
	for group, tests := range report.Get("tests_status").ForEach {
		passed, failed := tests.Get("success").Array(), tests.Get("failure").Array()
		all := words.Number(len(passed) + len(failed))
		if len(failed) == 0 && len(passed) > 0 {
			blocks = append(blocks, Block{Name: group.Str, Value: all + " of " + all + " pass"})
		} else if len(failed) > 0 {
			var names []string
			for _, test := range failed {
				names = append(names, test.String())
			}
			name := fmt.Sprintf("%s: %s of %s fail", group.Str, words.Number(len(failed)), all)
			blocks = append(blocks, Block{Name: name, Text: p.failedTests(names)})
		}
	}
	if blocks == nil {
		return nil
	}
	whole := p.json(report, documentShape)
	return append(blocks, Block{Name: "The whole report", Text: whole, Closed: true})
}

func (p *Page) failedTests(names []string) *Text {
	t := p.text(strings.Join(names, "\n"), shape{head: 8, tail: 1})
	t.Failure, t.Failing = steps.FailingTest, names[0]
	for _, chunk := range t.Chunks {
		for i := range chunk.Spans {
			chunk.Spans[i].Failure = steps.FailingTest
		}
	}
	return t
}
