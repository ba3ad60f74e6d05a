// Package manual reads the project's Markdown pages, for the tests that hold them to the code.
package manual

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"

	"github.com/overrule/overrule/internal/testutil/generated"
	"github.com/overrule/overrule/internal/testutil/must"
)

// Page is what a Markdown file refers to, and what can be referred to in it.
type Page struct {
	// Path is from the repository's root.
	Path string
	// Links are the destinations of its links and images.
	Links []string
	// Anchors are the fragments that lead to its headings.
	Anchors map[string]bool
	// Code has its code spans, and the lines of its code blocks with continued lines joined.
	Code []string
}

// Pages reads the manual of the repository at root.
func Pages(t testing.TB, root string) (pages []Page) {
	t.Helper()
	files := os.DirFS(root)
	for _, top := range []string{"README.md", "ARCHITECTURE.md", "python/README.md", "docs", "examples"} {
		must.Succeed(t, fs.WalkDir(files, top, func(name string, _ fs.DirEntry, err error) error {
			if err != nil || path.Ext(name) != ".md" {
				return err
			}
			source, err := fs.ReadFile(files, name)
			pages = append(pages, Parse(name, source))
			return err
		}))
	}
	return pages
}

var (
	parser   = goldmark.New(goldmark.WithExtensions(extension.Table)).Parser()
	htmlLink = regexp.MustCompile(`\b(?:src|href)="([^"]*)"`)
)

// Parse reads one page as GitHub does.
func Parse(name string, source []byte) Page {
	p := Page{Path: name, Anchors: map[string]bool{}}
	addHTML := func(lines *text.Segments) {
		for _, link := range htmlLink.FindAllSubmatch(lines.Value(source), -1) {
			p.Links = append(p.Links, string(link[1]))
		}
	}
	each(parser.Parse(text.NewReader(source)), func(node ast.Node) {
		switch node := node.(type) {
		case *ast.Heading:
			p.addHeading(textOf(node, source))
		case *ast.Link:
			p.Links = append(p.Links, string(node.Destination))
		case *ast.Image:
			p.Links = append(p.Links, string(node.Destination))
		case *ast.HTMLBlock:
			addHTML(node.Lines())
		case *ast.RawHTML:
			addHTML(node.Segments)
		case *ast.CodeSpan:
			p.Code = append(p.Code, strings.ReplaceAll(textOf(node, source), "\n", " "))
		case *ast.CodeBlock, *ast.FencedCodeBlock:
			block := strings.ReplaceAll(string(node.Lines().Value(source)), "\\\n", "")
			p.Code = append(p.Code, strings.Split(strings.TrimSuffix(block, "\n"), "\n")...)
		}
	})
	return p
}

// addHeading numbers the anchor of a heading that came before.
func (p Page) addHeading(heading string) {
	anchor := generated.Anchor(heading)
	for n := 1; p.Anchors[anchor]; n++ {
		anchor = fmt.Sprintf("%s-%d", generated.Anchor(heading), n)
	}
	p.Anchors[anchor] = true
}

func each(node ast.Node, visit func(ast.Node)) {
	visit(node)
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		each(child, visit)
	}
}

func textOf(node ast.Node, source []byte) string {
	var all strings.Builder
	each(node, func(node ast.Node) {
		if leaf, isText := node.(*ast.Text); isText {
			all.Write(leaf.Value(source))
		}
	})
	return all.String()
}
