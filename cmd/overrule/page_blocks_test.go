//go:build unix

package main

// A page's sh blocks run in order, in one shell. A text block shows what the sh block before it
// printed, on standard output and error together. In it, a line of "…" stands for lines that are
// left out, and "…" within a line for a part of that line.
//
// A comment on the line before a block changes what is done with it:
//
//	<!-- exit 3 -->        the block's last command must end with that code, and not with 0
//	<!-- file PATH -->     the block, of any language, shows that file of the shell's folder
//	<!-- not run: WHY -->  the block is left alone, and so is the output of an sh block

import (
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/overrule/overrule/internal/testutil/must"
)

const ellipsis = "…"

type page struct {
	path, text string
	steps      []pageStep
	skipped    int
}

type pageStep struct {
	script string
	code   int
	shown  []shownText
}

// shownText is a block's content, and its offset in the page.
type shownText struct {
	text  string
	start int
}

var fencedBlock = regexp.MustCompile("(?ms)^(?:<!-- (exit|file|not run:) ([^\n]*) -->\n+)?```(\\w*)\n(.*?)^```")

func readPage(t *testing.T, path string) *page {
	t.Helper()
	content, err := os.ReadFile(path)
	must.Succeed(t, err)
	p := &page{path: path, text: string(content)}
	printing := -1 // the step whose output a text block would show
	for _, at := range fencedBlock.FindAllStringSubmatchIndex(p.text, -1) {
		group := func(n int) string { return p.text[max(at[2*n], 0):max(at[2*n+1], 0)] }
		mark, argument, language, body := group(1), group(2), group(3), shownText{group(4), at[8]}
		switch {
		case mark == "not run:":
			p.skipped++
			if language == "sh" {
				printing = -1
			}
		case mark == "file":
			p.steps = append(p.steps, pageStep{script: "cat " + argument + "\n", shown: []shownText{body}})
		case language == "sh":
			step := pageStep{script: body.text}
			if mark == "exit" {
				step.code, err = strconv.Atoi(argument)
				must.Succeed(t, err)
			}
			printing, p.steps = len(p.steps), append(p.steps, step)
		case language == "text" && printing >= 0:
			p.steps[printing].shown = append(p.steps[printing].shown, body)
		case language == "text" && p.skipped == 0:
			t.Fatalf("no command prints\n%s", body.text)
		}
	}
	return p
}

// outputScope is how much of the output a text block has to account for.
type outputScope int

const (
	wholeOutput outputScope = iota
	anyStretch
)

func shows(shown, printed string, scope outputScope) bool {
	const anyLines = `(?:.*\n)*`
	var pattern string
	for line := range strings.Lines(shown) {
		if line == ellipsis+"\n" {
			pattern += anyLines
		} else {
			pattern += strings.ReplaceAll(regexp.QuoteMeta(line), ellipsis, ".*")
		}
	}
	if scope == anyStretch {
		pattern = anyLines + pattern + anyLines
	}
	return regexp.MustCompile(`\A` + pattern + `\z`).MatchString(printed)
}

func TestATextBlockAccountsForTheOutput(t *testing.T) {
	const printed = "one (1)\ntwo\nthree\n"
	for _, c := range []struct {
		shown          string
		whole, stretch bool
	}{
		{printed, true, true},
		{"one (1)\n…\n", true, true},
		{"…\nt…o\n…\n", true, true},
		{"two\n", false, true},
		{"one (1)\nthree\n", false, false},
		{"…\nthree\n…\ntwo\n…\n", false, false},
		{"one…three\n", false, false},
		{"…\ntw\n…\n", false, false},
		{"one (.)\n…\n", false, false},
	} {
		if whole, stretch := shows(c.shown, printed, wholeOutput), shows(c.shown, printed, anyStretch); whole != c.whole || stretch != c.stretch {
			t.Errorf("%q shows the whole: %t, and a stretch: %t", c.shown, whole, stretch)
		}
	}
}
