package transcript

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/steps"
)

// Block is a part of a step. It has a Value, a Text or a Diff.
type Block struct {
	// Name is that of an argument or a field, if the block is one.
	Name string
	// Value is short enough to stand beside its name.
	Value string
	Text  *Text
	Diff  *Diff
	// Closed blocks show their name alone until they are opened.
	Closed bool
}

// Step is a step as a page shows it.
type Step struct {
	Number int
	Role   run.Role
	Tool   string

	Thought, Message, Action, Observation []Block

	// Summary is the step in a line, without its tool.
	Summary string
	// ExitCode is that of a command that failed, where its output states one.
	ExitCode string
	// Failure is the gravest that the output tells of, and Failing the line that does.
	Failure steps.Failure
	Failing string
}

// Steps lays out a run. A step's number follows address to make the address of all its text.
// If address is empty, the page holds all the text, however long.
func (p *Page) Steps(all []run.Step, address string) []Step {
	laidOut := make([]Step, len(all))
	for i := range all {
		p.whole = ""
		if address != "" {
			p.whole = fmt.Sprint(address, i+1)
		}
		laidOut[i] = p.step(&all[i], i+1)
	}
	return laidOut
}

// WholeStep lays out one step as [Page.Steps] does, with nothing left out.
func WholeStep(step *run.Step, number int) Step { return new(Page).step(step, number) }

func (p *Page) step(from *run.Step, number int) Step {
	s := Step{Number: number, Role: from.Role, Tool: from.Tool}
	s.Summary = Summary(from)
	// Some logs give a tool's result as a message too.
	if from.Message != from.Observation {
		s.Message = p.prose(from.Message, messageShape)
	}
	if from.Thought != from.Message {
		s.Thought = p.prose(from.Thought, thoughtShape)
	}
	s.Action = p.action(from.Tool, from.Action)
	output, exitCode := steps.UnwrapOutput(from.Observation)
	s.Observation = p.output(output, outputShape)
	if exitCode != "" && exitCode != "0" {
		s.ExitCode = exitCode
	}
	if steps.ExitedBadly(from.Action, output, exitCode) {
		s.Failure, s.Failing = steps.Error, "exit code "+exitCode
	}
	if failure, line := gravest(s.Observation); failure != steps.NoFailure {
		s.Failure, s.Failing = failure, Start(line)
	}
	return s
}

func gravest(blocks []Block) (failure steps.Failure, line string) {
	for _, b := range blocks {
		if b.Text != nil && b.Text.Failure > failure {
			failure, line = b.Text.Failure, b.Text.Failing
		}
	}
	return failure, line
}

// Summary is a step in a line, without its tool: what it acted on, or else what it said.
func Summary(step *run.Step) string {
	action := strings.TrimSpace(step.Action)
	if object, ok := steps.ParseObject(action); ok {
		action = mainArguments(object)
	}
	action = Start(steps.WithoutPreamble(action))
	if action != "" || step.Tool != "" {
		return action
	}
	said := steps.Clean(cmp.Or(step.Message, step.Thought, step.Observation))
	if object, ok := steps.ParseObject(said); ok {
		said = mainArguments(object)
	}
	return Start(said)
}
