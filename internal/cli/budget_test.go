package cli

import (
	"fmt"
	"strings"
	"testing"

	"github.com/overrule/overrule/internal/testutil/modeltest"
	"github.com/overrule/overrule/internal/testutil/need"
)

const noUsageMessage = "was stopped: the server does not say how many tokens it used"

func TestAnAuditsBudgetCannotBeKeptWithoutUsage(t *testing.T) {
	p := plant(t)
	p.server = modeltest.Start(t, func(r modeltest.Request) modeltest.Response {
		response := p.answer(r)
		response.NoUsage = true
		return response
	})
	p.declareAll("claude-x", "gemini-x", "grok-x")
	p.does(0, 0, "hardset")

	// Each of the three reviewers is stopped by its first answer, which is kept.
	p.does(1, 3, "audit", "run", "--budget", "0.01").
		exits(t, 1, "rev1 "+noUsageMessage, "rev3 "+noUsageMessage).
		holds(t, map[string]string{"reviews.answered": "3", "reviews.due": "21", "reviews.cost_usd": "null"})
	p.does(0, 21, "audit", "run")
	p.does(1, 1, "audit", "mechanisms", "--budget", "0.01").exits(t, 1, "rev1 "+noUsageMessage)
}

// startReading makes a study of runs with a final message and no claim, and a reader j.
func startReading(t *testing.T, runs int, script modeltest.Script, keys string) *judging {
	t.Helper()
	s := startJudging(t, 0, script, keys)
	var lines strings.Builder
	for i := range runs {
		lines.WriteString(endingWith(fmt.Sprint("r", i), "All done.", "") + "\n")
	}
	s.add(lines.String())
	return s
}

// read fails the test unless claims --reader ends with that code after that many calls.
func (s *judging) read(code, calls int, args ...string) printed {
	s.t.Helper()
	before := len(s.server.Requests())
	r := s.run(append([]string{"claims", "--reader", "j"}, args...)...).exits(s.t, code)
	if made := len(s.server.Requests()) - before; made != calls {
		s.t.Fatalf("%v made %d calls, want %d\n%s%s", args, made, calls, r.stdout, r.stderr)
	}
	return r
}

func TestAReadersBudget(t *testing.T) {
	s := startReading(t, 20, modeltest.Say("CLAIM: success"), "")
	s.read(2, 0, "--budget", "1").exits(t, 2, "the price of j is unknown")
	s.declare(centACall)
	s.read(2, 0, "--budget", "-1").exits(t, 2, "--budget is -1")
	s.run("claims", "--budget", "1").exits(t, 2, "--budget needs --reader")
	s.read(1, 0, "--budget", "0").exits(t, 1, "the budget of $0 ran out")
	s.shows(s.read(1, 5, "--budget", "0.045").exits(t, 1, "the budget of $0.045 ran out"), "unclassified", 15)
	s.shows(s.read(0, 15, "--budget", "0.15"), "all.false_success", 20)
}

func TestAReadersBudgetCannotBeKeptWithoutUsage(t *testing.T) {
	script := modeltest.InTurn(modeltest.Response{Text: "CLAIM: success", NoUsage: true})
	s := startReading(t, 5, script, centACall)
	s.shows(s.read(1, 1, "--budget", "1").exits(t, 1, "j "+noUsageMessage), "all.false_success", 1)
	s.read(0, 4)
}

func TestACommandReaderSpendsItsPricePerCall(t *testing.T) {
	need.Program(t, "echo")
	s := startReading(t, 5, modeltest.Say(""), "")
	writeFile(t, s.dir, "overrule.yaml",
		"readers: {j: {kind: command, command: [echo, success], price_per_call: 0.5}}")
	s.shows(s.read(1, 0, "--budget", "1").exits(t, 1, "ran out"), "all.false_success", 2)
}

func TestAReaderWithAnEmptyAccountIsStopped(t *testing.T) {
	script := modeltest.InTurn(modeltest.Response{Status: 402, Text: "Insufficient credits"})
	s := startReading(t, 5, script, centACall)
	s.read(1, 1, "--budget", "1").exits(t, 1, "j was stopped", "Insufficient credits")
}

func TestTwoCommandsDoNotPayForOneReading(t *testing.T) {
	begun, refused := make(chan struct{}), make(chan struct{})
	s := startReading(t, 1, func(r modeltest.Request) modeltest.Response {
		if r.Index == 0 {
			close(begun)
			<-refused
		}
		return modeltest.Response{Text: "CLAIM: success"}
	}, "")
	first := make(chan printed)
	go func() { first <- s.run("claims", "--reader", "j") }()
	<-begun
	second := s.run("claims", "--reader", "j")
	close(refused)
	(<-first).exits(t, 0)
	second.exits(t, 1, "another process is making this study's reader calls")
}
