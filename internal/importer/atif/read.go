package atif

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/importer"
	"github.com/overrule/overrule/internal/importer/attach"
	"github.com/overrule/overrule/internal/importer/chat"
	"github.com/overrule/overrule/internal/importer/scan"
)

// Read makes a run of a trajectory, its continuations and its subagents. Of the run's key
// it sets only the agent and the id, which is the session's.
func Read(r *importer.Reader, files *attach.Attacher, name string) (*run.Run, error) {
	first, err := loadTrajectory(r.Tree, name)
	if err != nil {
		return nil, err
	}
	b := &builder{
		reader:     r,
		transcript: chat.Transcript{Attacher: files},
		terminus:   strings.HasPrefix(first.Agent.Name, "terminus"),
		visited:    map[string]bool{name: true}, inlined: map[*trajectory]bool{},
	}
	if first.Agent.Extra.Continuation.Value > 0 {
		files.Brokenf("this trajectory continues another, which is absent")
	}
	last, err := b.addTrajectory(first, name, true)
	if err != nil {
		return nil, err
	}
	got := &run.Run{
		Key:   run.Key{ID: string(first.SessionID), Agent: first.Agent.Name},
		Model: cmp.Or(first.Agent.Model, b.model),
	}
	got.Steps = b.transcript.Steps
	totals := last.Totals
	got.Usage = Usage(got.Agent,
		totals.Prompt.Or(b.usage.Prompt), totals.Cached.Or(b.usage.Details.Cached),
		totals.Completion.Or(b.usage.Completion), totals.Cost.Or(b.cost))
	if !b.instructed || !chat.TakeInstruction(&got.Content, run.User) {
		chat.TakeInstruction(&got.Content, run.System)
	}
	if b.terminus {
		unwrapTerminus(&got.Content)
	}
	chat.TakeEnding(&got.Content)
	return got, nil
}

// Usage makes a run's usage. Some agents leave cached tokens out of their prompt tokens,
// against the specification, so those are added back.
func Usage(agent string, prompt, cached, completion, cost scan.Number) run.Usage {
	if prompt.Known && (agent == "openclaw" || cached.Value > prompt.Value) {
		prompt = prompt.Plus(cached)
	}
	return chat.NewUsage(prompt, cached, completion).WithCost(cost)
}

type builder struct {
	reader     *importer.Reader
	transcript chat.Transcript
	terminus   bool
	visited    map[string]bool
	inlined    map[*trajectory]bool

	// instructed is set if a user spoke before the agent did, and started once the agent
	// has.
	instructed, started bool
	model               string
	usage               chat.Usage
	cost                scan.Number
}

// addTrajectory adds a trajectory and its continuations, and returns the last of them.
// Copied context repeats earlier steps, so it is kept only at the start of the run.
func (b *builder) addTrajectory(t *trajectory, name string, start bool) (*trajectory, error) {
	for {
		for i := range t.Steps {
			if s := &t.Steps[i]; start || !s.Copied {
				b.transcript.Attacher.Dir = path.Dir(name)
				if err := b.addStep(s, t, name); err != nil {
					return nil, err
				}
			}
		}
		if t.Continued == "" {
			return t, nil
		}
		next, found := resolve(b.reader.Tree, name, t.Continued)
		if !found || b.visited[next] {
			b.transcript.Attacher.Brokenf("the trajectory continues in %.200q, which is absent",
				t.Continued)
			return t, nil
		}
		b.visited[next] = true
		var err error
		t, err = loadTrajectory(b.reader.Tree, next)
		if err != nil {
			return nil, err
		}
		name, start = next, false
	}
}

func (b *builder) addStep(s *step, t *trajectory, name string) error {
	results := s.Observed.Results
	if s.Extra.CallID != "" && len(s.Calls) == 0 && len(results) > 0 {
		// OpenClaw writes a tool's result as a step of the agent, with the text twice.
		for _, res := range results {
			b.transcript.AddResult(string(s.Extra.CallID), res.Content)
		}
		return nil
	}
	if !slices.Contains([]string{"agent", "user", "system"}, s.Source) {
		return fmt.Errorf("a step has the source %.40q: ATIF has system, user and agent", s.Source)
	}
	b.tallyStep(s)
	if b.terminus && s.Source == "agent" {
		s.parseTerminus()
	}
	message := chat.Message{Role: s.Source, Content: s.Message, ReasoningContent: s.Reasoning}
	for _, c := range s.Calls {
		message.ToolCalls = append(message.ToolCalls, chat.ToolCall{
			ID: c.ID, Name: c.Name, Arguments: c.Arguments,
		})
	}
	from := len(b.transcript.Steps)
	if err := b.transcript.Add(&message); err != nil {
		return err
	}
	b.addObservations(s, from)
	if b.terminus {
		markTerminus(b.transcript.Steps[from:])
	}
	var err error
	for _, res := range results {
		for _, ref := range res.Subagents {
			err = errors.Join(err, b.addSubagent(ref, t, name))
		}
	}
	return err
}

func (b *builder) tallyStep(s *step) {
	b.instructed = b.instructed || s.Source == "user" && !b.started
	b.started = b.started || s.Source == "agent"
	b.model = cmp.Or(b.model, s.Model)
	b.usage.Add(*chat.NewUsage(s.Metrics.Prompt, s.Metrics.Cached, s.Metrics.Completion))
	b.cost = b.cost.Plus(s.Metrics.Cost)
}

// addObservations gives the results of an ATIF step to the run's steps that it became,
// which start at index from.
func (b *builder) addObservations(s *step, from int) {
	t, results := &b.transcript, s.Observed.Results
	for _, res := range results {
		switch {
		case len(s.Calls) > 0 && (res.CallID != "" || len(results) == len(s.Calls)):
			t.AddResult(string(res.CallID), res.Content)
		case len(t.Steps) > from: // one observation for all of the turn's calls
			t.AddObservation(len(t.Steps)-1, res.Content)
		case len(res.Content) > 0:
			t.AddResult(string(res.CallID), res.Content)
		}
	}
	// An agent with no tool calls acts through its text, so a message with an observation
	// is an action.
	if len(s.Calls) == 0 && len(t.Steps) > from {
		if last := &t.Steps[len(t.Steps)-1]; last.Role == run.Agent && last.Observation != "" {
			last.Action, last.Message = last.Message, ""
		}
	}
}

// addSubagent puts a subagent's steps after the step that started it, between two notes.
func (b *builder) addSubagent(ref reference, parent *trajectory, name string) (err error) {
	var sub *trajectory
	for _, embedded := range parent.Subagents {
		if embedded != nil && embedded.TrajectoryID == ref.TrajectoryID {
			sub = embedded
		}
	}
	if file, found := resolve(b.reader.Tree, name, ref.Path); sub == nil && found {
		if b.visited[file] {
			return nil
		}
		b.visited[file], name = true, file
		sub, err = loadTrajectory(b.reader.Tree, file)
		if err != nil {
			return err
		}
	}
	if sub == nil {
		b.reader.Warnf(finding.SubagentAbsent,
			"%s names a subagent whose trajectory is absent; a judge is told so",
			b.reader.DisplayPath(name))
		b.addNote("A subagent worked here. Its steps were not kept.")
		return nil
	}
	if b.inlined[sub] {
		return nil
	}
	b.inlined[sub] = true
	b.addNote("A subagent starts here.")
	_, err = b.addTrajectory(sub, name, false)
	b.addNote("The subagent ends here.")
	return err
}

func (b *builder) addNote(text string) {
	b.transcript.Steps = append(b.transcript.Steps, run.Step{Role: run.System, Observation: text})
}
