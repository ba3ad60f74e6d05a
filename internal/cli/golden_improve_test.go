package cli

import (
	"fmt"
	"os"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/overrule/overrule/internal/testutil/modeltest"
)

func (g *golden) improve() {
	g.t.Chdir(g.t.TempDir())
	server := modeltest.Start(g.t, formModels(writes("Be HARSH.", "See task-4.", halfGood, goodPrompt)))
	g.write("overrule.yaml", fmt.Sprintf("judges:\n  j: # lenient\n    model: openai/m\n    base_url: %s\n    %s\n", server.BaseURL(), centACall))
	g.write("runs.jsonl", formRuns(0, 48))
	g.do("import runs.jsonl")
	g.reads("improve", "improve j --dry-run")
	g.once("improve", "improve j --budget 0.3")
	pair := gjson.Get(g.do("improve j --format json"), "test")
	for side, name := range map[string]string{"a": "NEW", "b": "OLD"} {
		_, hash, _ := strings.Cut(pair.Get(side).Str, "@")
		g.varies(hash, name)
	}
	g.must(os.RemoveAll("prompts"))
	g.changes("improve", "improve j --apply")
	g.once("improve", "report --format markdown")
}
