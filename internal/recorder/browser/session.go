package browser

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/overrule/overrule/internal/base/blob"
	"github.com/overrule/overrule/internal/data/run"
)

const errOver = Refusal("the episode is over: no further action is taken")

// Recording is what an agent did in a tab.
type Recording struct {
	// Steps has an entry for each of Actions, and one more for done.
	Steps   []run.Step
	Actions []Action
	Claim   run.Claim
	Summary string
	// LastScreen is the text of the last screen that the agent was shown.
	LastScreen string
	// OutOfSteps is set when the agent asked for more steps than it had.
	OutOfSteps bool

	acted, tookEffect bool
}

// Verified checks the claim against the screens. A claim of success is false if the agent
// acted, but no action changed the screen or found its target already as asked. It is nil
// without a claim.
func (r *Recording) Verified() *bool {
	if r.Claim != run.ClaimSuccess && r.Claim != run.ClaimFailure {
		return nil
	}
	return new(r.Claim == run.ClaimSuccess && (!r.acted || r.tookEffect))
}

// Session records one episode in a tab. It is safe for concurrent use, and
// takes one action at a time.
type Session struct {
	tab       Tab
	blobs     blob.Putter
	maxSteps  int
	over      chan struct{}
	contacted atomic.Bool

	mu         sync.Mutex
	ended      bool
	browserErr error
	screen     Screen
	recording  Recording
}

// NewSession starts recording in tab. The call to done is not counted against maxSteps.
func NewSession(ctx context.Context, tab Tab, blobs blob.Putter, maxSteps int) (*Session, error) {
	screen, err := tab.Look(ctx)
	if err != nil {
		return nil, err
	}
	return &Session{
		tab: tab, blobs: blobs, maxSteps: maxSteps, over: make(chan struct{}),
		screen: screen, recording: Recording{Claim: run.ClaimNone},
	}, nil
}

// Over is closed once the agent is done, is out of steps, or has lost its browser.
func (s *Session) Over() <-chan struct{} { return s.over }

// Contacted reports whether the agent has sent anything over MCP.
func (s *Session) Contacted() bool { return s.contacted.Load() }

// Do takes an action and records it, also when the page refuses it.
func (s *Session) Do(ctx context.Context, action Action) (Screen, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.ended && len(s.recording.Actions) >= s.maxSteps {
		s.recording.OutOfSteps = true
		s.end()
	}
	if s.ended {
		return Screen{}, errOver
	}
	refusal, err := s.step(ctx, action)
	if err != nil {
		s.browserErr = err
		s.end()
		return Screen{}, errOver
	}
	if refusal != "" {
		return s.screen, refusal
	}
	return s.screen, nil
}

func (s *Session) step(ctx context.Context, action Action) (Refusal, error) {
	before := s.screen
	action.Target = before.Targets[action.Element]
	already, err := s.tab.Do(ctx, action)
	refusal, refused := errors.AsType[Refusal](err)
	if err != nil && !refused {
		return "", err
	}
	s.screen, err = s.tab.Look(ctx)
	if err != nil {
		return "", err
	}
	hash, err := s.blobs.Put(s.screen.PNG)
	if err != nil {
		return "", err
	}
	action.Refused = refused
	step := run.Step{
		Tool:        action.Tool,
		Action:      action.String(),
		Observation: s.screen.Text,
		Screenshots: []run.Image{{Hash: hash, MediaType: "image/png"}},
	}
	if refused {
		step.Observation = fmt.Sprintf("Error: %s\n\n%s", refusal, s.screen.Text)
	}
	r := &s.recording
	r.Steps, r.Actions = append(r.Steps, step), append(r.Actions, action)
	r.LastScreen = s.screen.Text
	if action.Tool != Look {
		r.acted = true
		changed := s.screen.Text != before.Text || s.screen.Scrolled != before.Scrolled
		r.tookEffect = r.tookEffect || already || changed
	}
	return refusal, nil
}

// Done records the agent's claim and ends the session.
func (s *Session) Done(succeeded bool, summary string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ended {
		return errOver
	}
	r := &s.recording
	r.Claim, r.Summary = run.ClaimOf(succeeded), summary
	r.Steps = append(r.Steps, run.Step{
		Tool: Done, Action: fmt.Sprintf("succeeded=%t", succeeded), Ending: true,
	})
	s.end()
	return nil
}

// Replay takes recorded actions again. It fails when the page no longer offers
// the control that an action used, or answers the action differently.
func (s *Session) Replay(ctx context.Context, actions []Action) error {
	for i, action := range actions {
		s.mu.Lock()
		found := s.screen.Targets[action.Element]
		s.mu.Unlock()
		if found != action.Target {
			return fmt.Errorf("step %d used %s, and the page now has %q there",
				i+1, action.Target, found)
		}
		_, err := s.Do(ctx, action)
		if errors.Is(err, errOver) {
			_, lost := s.End()
			return errors.Join(err, lost)
		}
		if (err != nil) != action.Refused {
			return fmt.Errorf("the page answered step %d (%s %s) differently",
				i+1, action.Tool, action)
		}
	}
	return nil
}

// End waits for an action that is under way and refuses all later ones. The
// error says how the browser or the application was lost.
func (s *Session) End() (Recording, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.end()
	return s.recording, s.browserErr
}

func (s *Session) end() {
	if !s.ended {
		s.ended = true
		close(s.over)
	}
}
