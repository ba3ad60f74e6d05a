package manual

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/overrule/overrule/internal/testutil/must"
)

const root = "../../.."

// site is a tree of files, with the anchors of the pages that were read so far.
type site struct {
	files   fs.FS
	anchors map[string]map[string]bool
}

func newSite(files fs.FS) site { return site{files, map[string]map[string]bool{}} }

// follow says why a link on the page from leads nowhere. Other sites are not visited.
func (s site) follow(from, link string) error {
	address, err := url.Parse(link)
	if err != nil || address.Scheme != "" {
		return err
	}
	target := from
	if address.Path != "" {
		target = path.Join(path.Dir(from), address.Path)
	}
	if _, err := fs.Stat(s.files, target); err != nil {
		return errors.New("there is no such file")
	}
	if address.Fragment == "" || path.Ext(target) != ".md" {
		return nil
	}
	if s.anchors[target] == nil {
		source, err := fs.ReadFile(s.files, target)
		if err != nil {
			return err
		}
		s.anchors[target] = Parse(target, source).Anchors
	}
	if !s.anchors[target][address.Fragment] {
		return fmt.Errorf("%s has no such heading", target)
	}
	return nil
}

func TestEveryLinkInTheManualResolves(t *testing.T) {
	repository, links := newSite(os.DirFS(root)), 0
	for _, page := range Pages(t, root) {
		for _, link := range page.Links {
			links++
			if err := repository.follow(page.Path, link); err != nil {
				t.Errorf("%s links to %s: %v", page.Path, link, err)
			}
		}
	}
	if links < 200 {
		t.Errorf("only %d links were found", links)
	}
}

func TestBrokenLinksAreFound(t *testing.T) {
	const page = "# The `score` command, and --by\n\n## Twice\n\n## Twice\n\n" +
		"[a](#the-score-command-and---by) [b](#twice-1) [c](#twice-2) [d](../README.md#top) [e](../README.md#twice)\n" +
		"[f](https://example.com/gone) ![g](gone.png) `[h](code.md)` <img src=\"lost.png\"> [i](#comment) [j](../../up.md)\n\n" +
		"```sh\n# comment\n```\n\n| A |\n|---|\n| [k](cell.md) |\n"
	files := fstest.MapFS{"docs/a.md": {Data: []byte(page)}, "README.md": {Data: []byte("# Top")}}
	broken := slices.DeleteFunc(Parse("docs/a.md", []byte(page)).Links, func(link string) bool {
		return newSite(files).follow("docs/a.md", link) == nil
	})
	want := []string{"#twice-2", "../README.md#twice", "gone.png", "lost.png", "#comment", "../../up.md", "cell.md"}
	if !slices.Equal(broken, want) {
		t.Errorf("the broken links are %q, want %q", broken, want)
	}
}

var (
	// A path that goes on from another folder, or from an address, is not this repository's.
	namedPage  = regexp.MustCompile(`(?:^|[^\w/]|\.\./)(docs/[\w/-]+\.md(?:#[\w-]+)?)`)
	sourceFile = regexp.MustCompile(`\.(go|py|js|css|html|sh|sql|yaml|yml|toml|json|md)$`)
	// These hold other projects' files, or what a build or a guide left behind.
	foreignFolder = regexp.MustCompile(`^(\.git|\.?venv|\..*_cache|node_modules|testdata|scratch|dist)$`)
)

func TestEveryPageThatASourceFileNamesExists(t *testing.T) {
	files, named := os.DirFS(root), 0
	must.Succeed(t, fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && foreignFolder.MatchString(entry.Name()) {
			return fs.SkipDir
		}
		// Tests make up paths.
		if err != nil || !sourceFile.MatchString(name) || strings.HasSuffix(name, "_test.go") {
			return err
		}
		source, err := fs.ReadFile(files, name)
		for _, match := range namedPage.FindAllSubmatch(source, -1) {
			named++
			if err := newSite(files).follow(".", string(match[1])); err != nil {
				t.Errorf("%s names %s: %v", name, match[1], err)
			}
		}
		return err
	}))
	if named < 20 {
		t.Errorf("only %d names of pages were found", named)
	}
}
