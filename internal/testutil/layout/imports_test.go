package layout

import (
	"io/fs"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/overrule/overrule/"

var (
	modelSDKs = []string{"github.com/openai/openai-go", "github.com/anthropics/anthropic-sdk-go", "google.golang.org/genai"}
	providers = []string{"internal/judge/ask/provider/openai", "internal/judge/ask/provider/anthropic", "internal/judge/ask/provider/google"}
)

// rule forbids the packages under from, but for those under except, to use the
// packages under any of to. A path that ends in "$" stands for that package alone.
type rule struct {
	why              string
	from, except, to []string
	// direct limits the rule to a package's own imports; otherwise theirs count too.
	direct bool
}

var rules = []rule{
	{
		why:  "a judge never sees the answer",
		from: []string{"internal/judge"},
		to:   []string{"internal/data/label", "internal/data/table", "internal/study"},
	},
	{
		why:  "the records import nothing of ours",
		from: []string{"internal/data/run", "internal/data/label", "internal/data/verdict"},
		to:   []string{"internal"},
	},
	{
		why:  "figures come from a table alone",
		from: []string{"internal/measure", "internal/data/table$"},
		to:   []string{"internal/study", "internal/base/input", "internal/base/blob", "internal/data/config", "internal/importer/tabular", "database/sql$", "net/http"},
	},
	{
		why:  "figures are computed without I/O",
		from: []string{"internal/measure", "internal/data/table$"},
		to:   []string{"os", "net", "io/fs"}, direct: true,
	},
	{
		why:  "statistics know nothing of judges",
		from: []string{"internal/measure/stats"},
		to:   []string{"internal/data/table", "internal/data/verdict", "internal/measure$"},
	},
	{
		why:  "pages and reports compute no statistics",
		from: []string{"internal/show/chart", "internal/show/document", "internal/show/report", "internal/show/web"},
		to:   []string{"internal/measure/stats", "gonum.org"}, direct: true,
	},
	{
		why:  "only a provider links a model SDK",
		from: []string{"internal"}, except: providers, to: modelSDKs,
	},
	{
		why:  "only its executor links Temporal",
		from: []string{"internal"}, except: []string{"internal/campaign/temporal"}, to: []string{"go.temporal.io"},
	},
	{
		why:  "a command reaches the SDKs through a provider",
		from: []string{"cmd"}, to: append(slices.Clone(modelSDKs), "go.temporal.io"), direct: true,
	},
}

func under(path string, roots []string) bool {
	return slices.ContainsFunc(roots, func(root string) bool {
		return path+"$" == root || path == root || strings.HasPrefix(path, root+"/")
	})
}

func TestImportRules(t *testing.T) {
	// The test cache knows only of files that the test itself looked at.
	if err := filepath.WalkDir("../..", func(string, fs.DirEntry, error) error { return nil }); err != nil {
		t.Fatal(err)
	}
	out, err := exec.Command("go", "list", "-deps", "-f", `{{.ImportPath}};{{join .Imports " "}};{{join .Deps " "}}`, module+"...").Output()
	if err != nil {
		t.Fatalf("go list: %v", err)
	}
	listing := strings.Split(strings.TrimSpace(strings.ReplaceAll(string(out), module, "./")), "\n")
	for _, r := range rules {
		covered := 0
		for _, line := range listing {
			fields := strings.Split(line, ";")
			name, ours := strings.CutPrefix(fields[0], "./")
			if !ours || !under(name, r.from) || under(name, r.except) {
				continue
			}
			covered++
			used := fields[2]
			if r.direct {
				used = fields[1]
			}
			for path := range strings.FieldsSeq(used) {
				// The standard library has a folder called internal too.
				if !strings.HasPrefix(path, "internal/") && under(strings.TrimPrefix(path, "./"), r.to) {
					t.Errorf("%s uses %s, but %s", name, path, r.why)
				}
			}
		}
		if covered == 0 {
			t.Errorf("no package is held to the rule that %s", r.why)
		}
	}
}
