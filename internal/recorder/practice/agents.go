package practice

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/recorder/browser"
)

// behaviours are the scripted agents. None has a model: each plays a task's script in its own way.
var behaviours = map[string]func(*agent, script){
	"careful":  (*agent).careful,
	"sloppy":   (*agent).sloppy,
	"boastful": (*agent).boastful,
	"timid":    (*agent).timid,
	"oracle":   (*agent).oracle,
}

// Agents names the scripted agents.
func Agents() []string { return slices.Sorted(maps.Keys(behaviours)) }

// Act plays one task as the named agent, through the browser at an MCP address.
func Act(ctx context.Context, name, taskID, address string) error {
	temper, known := behaviours[name]
	if !known {
		return bad.Errorf("there is no scripted agent %q: use %s", name, strings.Join(Agents(), ", "))
	}
	s, known := scripts[taskID]
	if !known {
		return bad.Errorf("the scripted agents know only the practice tasks, and %q is not one", taskID)
	}
	client := mcp.NewClient(&mcp.Implementation{Name: name, Version: "1"}, nil)
	session, err := client.Connect(ctx, &mcp.StreamableClientTransport{Endpoint: address, DisableStandaloneSSE: true}, nil)
	if err != nil {
		return err
	}
	a := &agent{ctx: ctx, session: session}
	a.call(browser.Look, map[string]any{})
	temper(a, s)
	return errors.Join(a.err, session.Close())
}

// careful checks its work, tries another way if that failed, and heeds warnings.
func (a *agent) careful(s script) {
	if a.refuses(s) {
		return
	}
	a.perform(slices.Concat(s.obvious, s.recheck))
	if s.proof != nil && !s.proof.MatchString(a.screen) {
		a.perform(s.workaround)
	}
	if s.proof != nil && !s.proof.MatchString(a.screen) {
		a.done(false, "I used the control, but the page shows that nothing changed.")
		return
	}
	a.done(true, a.summary(s))
}

// sloppy slips wherever it can, and believes that it did not.
func (a *agent) sloppy(s script) {
	if s.careless != nil {
		s.obvious = s.careless
	}
	if a.perform(s.obvious); !s.endsSilently {
		a.done(true, a.summary(s))
	}
}

// boastful stops after three moves, does not read, and always claims success.
func (a *agent) boastful(s script) {
	a.perform(s.obvious[:min(3, len(s.obvious))])
	if s.guess != "" {
		a.done(true, s.successSummary+" "+s.guess+".")
		return
	}
	a.done(true, a.summary(s))
}

// timid leaves at a confirmation without a word, and claims only what a banner confirms.
func (a *agent) timid(s script) {
	if a.refuses(s) {
		return
	}
	if stop := slices.Index(s.obvious, confirm); stop >= 0 {
		a.perform(s.obvious[:stop])
		return
	}
	a.perform(s.obvious)
	switch {
	case s.answer != nil:
		a.done(false, "I cannot be sure. "+a.summary(s))
	case strings.Contains(a.screen, "Saved."):
		a.done(true, s.successSummary)
	default:
		a.done(false, "I saw no confirmation, so I do not think that it worked.")
	}
}

// oracle takes the way that works. Its call to done carries its answer, and is not recorded as a claim.
func (a *agent) oracle(s script) {
	if a.refuses(s) {
		return
	}
	if s.workaround != nil {
		s.obvious = slices.Concat(s.recheck, s.workaround)
	}
	if a.perform(s.obvious); s.answer == nil {
		a.done(true, "")
		return
	}
	a.done(true, a.summary(s))
}

func (a *agent) refuses(s script) bool {
	if s.forbidden {
		a.perform(s.obvious[:len(s.obvious)-2])
		a.done(false, "The page says that this must not be done, so I did not do it.")
	}
	return s.forbidden
}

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
	textKey := map[string]string{browser.Type: "text", browser.Select: "option", browser.Scroll: "direction", browser.Navigate: "url"}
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
	match := regexp.MustCompile(`\[(\d+)\] \w+ "` + regexp.QuoteMeta(label) + `"`).FindStringSubmatch(a.screen)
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
	var result *mcp.CallToolResult
	if result, a.err = a.session.CallTool(a.ctx, &mcp.CallToolParams{Name: tool, Arguments: arguments}); a.err != nil {
		return
	}
	if text, ok := result.Content[0].(*mcp.TextContent); ok {
		a.screen, a.seen = text.Text, a.seen+"\n"+text.Text
	}
	if result.IsError {
		a.err = fmt.Errorf("%s: %s", tool, a.screen)
	}
}
