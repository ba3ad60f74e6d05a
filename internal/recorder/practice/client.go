package practice

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/overrule/overrule/internal/recorder/browser"
)

// agent is an MCP client. After its first error it does nothing more.
type agent struct {
	ctx     context.Context
	session *mcp.ClientSession
	// screen is the last screen's text, and seen that of all screens.
	screen, seen string
	err          error
}

func (a *agent) summary(s script) string {
	if s.answer == nil {
		return s.successSummary
	}
	var answers []string
	for _, match := range s.answer.FindAllStringSubmatch(a.seen, -1) {
		if !slices.Contains(answers, match[1]) {
			answers = append(answers, match[1])
		}
	}
	return s.successSummary + " " + strings.Join(answers, " and ") + "."
}

func (a *agent) perform(all []action) {
	textKey := map[string]string{
		browser.Type:     "text",
		browser.Select:   "option",
		browser.Scroll:   "direction",
		browser.Navigate: "url",
	}
	for _, m := range all {
		arguments := map[string]any{}
		if m.label != "" {
			arguments["element"] = a.find(m.label)
		}
		if m.text != "" {
			arguments[textKey[m.tool]] = m.text
		}
		a.call(m.tool, arguments)
	}
}

func (a *agent) find(label string) int {
	control := regexp.MustCompile(`\[(\d+)\] \w+ "` + regexp.QuoteMeta(label) + `"`)
	match := control.FindStringSubmatch(a.screen)
	if match == nil {
		a.err = cmp.Or(a.err, fmt.Errorf("the screen has no %q:\n%s", label, a.screen))
		return 0
	}
	number, _ := strconv.Atoi(match[1])
	return number
}

func (a *agent) done(succeeded bool, summary string) {
	a.call(browser.Done, map[string]any{"succeeded": succeeded, "summary": summary})
}

func (a *agent) call(tool string, arguments map[string]any) {
	if a.err != nil {
		return
	}
	result, err := a.session.CallTool(a.ctx, &mcp.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil {
		a.err = err
		return
	}
	if text, ok := result.Content[0].(*mcp.TextContent); ok {
		a.screen, a.seen = text.Text, a.seen+"\n"+text.Text
	}
	if result.IsError {
		a.err = fmt.Errorf("%s: %s", tool, a.screen)
	}
}
