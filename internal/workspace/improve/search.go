package improve

import (
	"context"
	"slices"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/measure"
)

// Calls are the steps of a search that cost money or read the study. An error ends the search.
type Calls interface {
	// Verdicts are the judge's with a prompt, one for each of the runs.
	Verdicts(ctx context.Context, prompt string, runs *table.Table) (*table.Judge, error)
	// Rewrite gives the writer's candidate, or else why there is none that may be tried.
	Rewrite(ctx context.Context, request Request) (prompt, rejected string, err error)
	// BeginTest comes before any verdict on the test runs is read.
	BeginTest(ctx context.Context, prompt string) error
}

// Search looks for a prompt with fewer false passes than the original.
type Search struct {
	Original   string
	Parts      *measure.TuningParts
	MaxRounds  int
	MaxTPRDrop float64
	Confidence float64
	// Seed chooses the batches.
	Seed uint64

	// The rest says how far Run has come. Before is the original's score.
	Before *measure.DevScore
	Rounds []Round
	// Ended says why there were fewer rounds than allowed.
	Ended string
	// Choice is the best candidate once the rounds are over, and is empty if none beat the original.
	Choice string
	// Test is set when the choice has been tried.
	Test *measure.PromptTest
}

// Round is what became of one candidate.
type Round struct {
	Number int `json:"round"`
	// Dev is nil for a candidate that was rejected unjudged.
	Dev *measure.DevScore `json:"dev"`
	// Dropped says why it did not become the best prompt so far, and is empty if it did.
	Dropped string `json:"dropped,omitzero"`
	Chosen  bool   `json:"chosen"`
}

// Run makes the rounds, and tries the choice on the test runs.
func (s *Search) Run(ctx context.Context, calls Calls) error {
	if err := s.choose(ctx, calls); err != nil || s.Choice == "" {
		return err
	}
	if err := calls.BeginTest(ctx, s.Choice); err != nil {
		return err
	}
	old, err := calls.Verdicts(ctx, s.Original, s.Parts.Test)
	if err != nil {
		return err
	}
	tuned, err := calls.Verdicts(ctx, s.Choice, s.Parts.Test)
	if err == nil {
		s.Test = new(measure.TryPrompt(s.Parts.Test, old, tuned, s.MaxTPRDrop, s.Confidence))
	}
	return err
}

func (s *Search) choose(ctx context.Context, calls Calls) (err error) {
	if s.Before, err = s.score(ctx, calls, s.Original); err != nil {
		return err
	}
	best, bestScore, bestRound := s.Original, *s.Before, 0
	tried := []string{s.Original}
	var rejected string
	for number := 1; number <= s.MaxRounds; number++ {
		if bestScore.FPR == 0 {
			s.Ended = "no false pass is left on the tasks that prompts are compared on"
			break
		}
		onTrain, err := calls.Verdicts(ctx, best, s.Parts.Train)
		if err != nil {
			return err
		}
		batch := drawBatch(s.Parts.Train, onTrain, s.Seed, number)
		if batch == nil {
			s.Ended = "no wrong verdict is left on the tasks that prompts are written from"
			break
		}
		var candidate string
		request := Request{Round: number, Prompt: best, Examples: batch, LastRejected: rejected}
		if candidate, rejected, err = calls.Rewrite(ctx, request); err != nil {
			return err
		}
		if rejected == "" && slices.Contains(tried, candidate) {
			rejected = "repeats an earlier prompt"
		}
		round := Round{Number: number, Dropped: rejected}
		if rejected == "" {
			tried = append(tried, candidate)
			if round.Dev, err = s.score(ctx, calls, candidate); err != nil {
				return err
			}
			round.Dropped = round.Dev.WhyNotChosen(*s.Before, bestScore, s.MaxTPRDrop)
		}
		s.Rounds = append(s.Rounds, round)
		if round.Dropped == "" {
			best, bestScore, bestRound = candidate, *round.Dev, number
		}
	}
	if bestRound > 0 {
		s.Choice, s.Rounds[bestRound-1].Chosen = best, true
	}
	return nil
}

func (s *Search) score(ctx context.Context, calls Calls, prompt string) (*measure.DevScore, error) {
	verdicts, err := calls.Verdicts(ctx, prompt, s.Parts.Dev)
	if err != nil {
		return nil, err
	}
	score, defined := measure.ScoreOnDev(s.Parts.Dev, verdicts)
	if !defined {
		return nil, bad.Unsoundf("%s skips every failed or every successful run of the tasks that "+
			"prompts are compared on, so none can be chosen", verdicts.Name)
	}
	return &score, nil
}
