package layout

import (
	"io/fs"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const (
	module = "github.com/overrule/overrule/"
	root   = "../../../"
)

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
		why:  "only the command line has flags",
		from: []string{"internal"}, except: []string{"internal/cli"},
		to: []string{"github.com/spf13/cobra", "github.com/spf13/pflag"}, direct: true,
	},
	{
		why:  "commands and rewards reach a study and its judges through the workspace",
		from: []string{"internal/cli", "internal/reward"},
		to:   []string{"internal/study", "internal/judge$", "internal/campaign$"}, direct: true,
	},
	{
		why:  "only tests use the tests' helpers",
		from: []string{"internal", "cmd"}, except: []string{"internal/testutil"},
		to: []string{"internal/testutil"},
	},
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

// stages are the folders of internal, in the order in which data flows through them.
var stages = []string{
	"base", "data", "study", "importer", "recorder", "judge", "campaign",
	"measure", "audit", "workspace", "show", "reward", "cli", "testutil",
}

// pkg is one of the module's packages. Paths inside the module lack its prefix.
type pkg struct {
	path          string
	imports, deps []string
}

func listPackages(t *testing.T) (packages []pkg) {
	t.Helper()
	// The test cache knows only of files that the test itself looked at.
	if err := filepath.WalkDir(root+"internal", func(string, fs.DirEntry, error) error { return nil }); err != nil {
		t.Fatal(err)
	}
	format := `{{.ImportPath}};{{join .Imports " "}};{{join .Deps " "}}`
	out, err := exec.Command("go", "list", "-f", format, module+"...").Output()
	if err != nil {
		t.Fatalf("go list: %v", err)
	}
	paths := func(list string) (kept []string) {
		for path := range strings.FieldsSeq(list) {
			// The standard library has a folder called internal too.
			if !strings.HasPrefix(path, "internal/") {
				kept = append(kept, strings.TrimPrefix(path, module))
			}
		}
		return kept
	}
	for line := range strings.Lines(string(out)) {
		fields := strings.Split(line, ";")
		packages = append(packages, pkg{paths(fields[0])[0], paths(fields[1]), paths(fields[2])})
	}
	return packages
}

func TestImportRules(t *testing.T) {
	packages := listPackages(t)
	for _, r := range rules {
		covered := 0
		for _, p := range packages {
			if !under(p.path, r.from) || under(p.path, r.except) {
				continue
			}
			covered++
			used := p.deps
			if r.direct {
				used = p.imports
			}
			for _, path := range used {
				if under(path, r.to) {
					t.Errorf("%s uses %s, but %s", p.path, path, r.why)
				}
			}
		}
		if covered == 0 {
			t.Errorf("no package is held to the rule that %s", r.why)
		}
	}
}

func TestNoPackageImportsALaterStage(t *testing.T) {
	stageOf := func(path string) int {
		return slices.IndexFunc(stages, func(stage string) bool {
			return under(path, []string{"internal/" + stage})
		})
	}
	for _, p := range listPackages(t) {
		if !under(p.path, []string{"internal"}) {
			continue
		}
		if stageOf(p.path) < 0 {
			t.Errorf("%s is in none of the stages %v", p.path, stages)
		}
		for _, path := range p.imports {
			if stageOf(path) > stageOf(p.path) {
				t.Errorf("%s imports %s, of a later stage", p.path, path)
			}
		}
	}
}
