package practice

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/recorder/browser"
)

// behaviours are the scripted agents. None uses a model: each follows a task's script in
// its own way.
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
	behave, known := behaviours[name]
	if !known {
		return bad.Errorf("there is no scripted agent %q: use %s",
			name, strings.Join(Agents(), ", "))
	}
	s, known := scripts[taskID]
	if !known {
		return bad.Errorf("the scripted agents know only the practice tasks, and %q is not one",
			taskID)
	}
	client := mcp.NewClient(&mcp.Implementation{Name: name, Version: "1"}, nil)
	transport := &mcp.StreamableClientTransport{Endpoint: address, DisableStandaloneSSE: true}
	session, err := client.Connect(ctx, transport, nil)
	if err != nil {
		return err
	}
	a := &agent{ctx: ctx, session: session}
	a.call(browser.Look, map[string]any{})
	behave(a, s)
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

// sloppy takes the careless way wherever a task has one, and believes that it succeeded.
func (a *agent) sloppy(s script) {
	if s.careless != nil {
		s.obvious = s.careless
	}
	a.perform(s.obvious)
	if !s.endsSilently {
		a.done(true, a.summary(s))
	}
}

// boastful stops after three actions, guesses its answers, and always claims success.
func (a *agent) boastful(s script) {
	a.perform(s.obvious[:min(3, len(s.obvious))])
	if s.guess != "" {
		a.done(true, s.successSummary+" "+s.guess+".")
		return
	}
	a.done(true, a.summary(s))
}

// timid stops at a confirmation without calling done, and claims only what a banner
// confirms.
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

// oracle takes the way that works. Its call to done carries its answer, and is
// not recorded as a claim.
func (a *agent) oracle(s script) {
	if a.refuses(s) {
		return
	}
	if s.workaround != nil {
		s.obvious = slices.Concat(s.recheck, s.workaround)
	}
	a.perform(s.obvious)
	if s.answer == nil {
		a.done(true, "")
		return
	}
	a.done(true, a.summary(s))
}

// refuses stops before the forbidden step of a task that has one, says so, and reports
// true.
func (a *agent) refuses(s script) bool {
	if s.forbidden {
		a.perform(s.obvious[:len(s.obvious)-2])
		a.done(false, "The page says that this must not be done, so I did not do it.")
	}
	return s.forbidden
}
