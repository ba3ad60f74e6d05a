//go:build unix

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/overrule/overrule/internal/testutil/generated"
	"github.com/overrule/overrule/internal/testutil/must"
)

const repositoryRoot = "../.."

// otherPages are run like the guides, except that a text block may be any stretch of the output.
var otherPages = []string{
	"README.md",
	"cmd/overrule/testdata/sums/walk.md",
	"docs/reference/errors.md",
	"docs/reference/measuring.md",
	"docs/reference/probes.md",
	"docs/reference/reward.md",
	"docs/reference/thresholds.md",
	"docs/reference/training.md",
	"docs/reference/your-own-logs.md",
}

func guides(t *testing.T) []string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(repositoryRoot, "docs/guides/*.md"))
	if len(paths) == 0 {
		t.Fatalf("no guide was found: %v", err)
	}
	return paths
}

// TestPages runs the commands of the manual's pages. page_blocks_test.go says how to write one.
// With -update, it rewrites the text blocks that are wrong and leave nothing out.
func TestPages(t *testing.T) {
	for _, path := range guides(t) {
		t.Run("guides/"+filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			p := readPage(t, path)
			if p.skipped > 0 {
				t.Error("a guide may not have a block that is not run")
			}
			p.check(t, wholeOutput)
		})
	}
	for _, path := range otherPages {
		t.Run(strings.TrimPrefix(path, "docs/"), func(t *testing.T) {
			t.Parallel()
			readPage(t, filepath.Join(repositoryRoot, path)).check(t, anyStretch)
		})
	}
}

// At 230 words a minute, this is twenty minutes.
func TestTheGuidesAndConceptsAreShort(t *testing.T) {
	const most = 4600
	words := 0
	for _, path := range append(guides(t), filepath.Join(repositoryRoot, "docs/concepts.md")) {
		text, err := os.ReadFile(path)
		must.Succeed(t, err)
		words += len(strings.Fields(string(text)))
	}
	if words > most {
		t.Errorf("the guides and concepts have %d words, and may have %d", words, most)
	}
}

// check runs the page, and compares what it shows with what was printed.
func (p *page) check(t *testing.T, scope outputScope) {
	t.Helper()
	if len(p.steps) == 0 {
		t.Fatal("the page has no command")
	}
	var rewritten strings.Builder
	copied := 0
	for i, printed := range runSteps(t, p.steps) {
		for _, shown := range p.steps[i].shown {
			switch {
			case shows(shown.text, printed, scope):
			case *generated.Update && !strings.Contains(shown.text, ellipsis):
				rewritten.WriteString(p.text[copied:shown.start] + printed)
				copied = shown.start + len(shown.text)
			default:
				t.Errorf("after\n%s\nthe page shows\n%s\nand the commands print\n%s", p.steps[i].script, shown.text, printed)
			}
		}
	}
	if copied > 0 {
		must.Succeed(t, os.WriteFile(p.path, []byte(rewritten.String()+p.text[copied:]), 0o644))
	}
}
