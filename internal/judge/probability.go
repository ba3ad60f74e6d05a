package judge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/judge/ask"
	"github.com/overrule/overrule/internal/judge/evidence"
)

const (
	askForWord = "Was the run a success? Answer with one word, Yes or No."
	// wordTokens is the lowest cap that OpenAI's responses API accepts.
	wordTokens  = 16
	topLogprobs = 20
	// leastMass is how much probability must lie on the two answers for their ratio to mean anything.
	leastMass = 0.5
	// mostMass leaves room for rounding. Above it, the server's numbers are logits or raw scores.
	mostMass = 1.05
	// mostUnlisted is what the last of twenty alternatives can have at most.
	mostUnlisted = 1.0 / topLogprobs
)

// probability is a chat model whose score is its probability of answering yes.
type probability struct {
	model
}

func newProbability(spec config.JudgeSpec, env Env) (method, error) {
	p, err := loadPrompt(spec.Prompt, env.Dir)
	if err == nil && p.first != "" {
		err = bad.Errorf("the prompt %s needs a model that writes: use kind model", spec.Prompt)
	}
	p.closing = askForWord
	return probability{model{p, spec, readJSON}}, err
}

func (m probability) packet(e *evidence.Evidence) (ask.Packet, error) {
	packet := m.prompt.packet(e)
	packet.TopLogprobs = topLogprobs
	return packet, nil
}

// weighing turns a model's tokens into the answer {"score": P}.
type weighing struct{ ask.Asker }

func openProbability(spec config.JudgeSpec, env Env) (ask.Asker, error) {
	spec.MaxOutputTokens = cmp.Or(spec.MaxOutputTokens, wordTokens)
	asker, err := ask.New(spec.Endpoint, env.Providers)
	return weighing{asker}, err
}

func (w weighing) Ask(ctx context.Context, packet ask.Packet) (ask.Reply, error) {
	reply, err := w.Asker.Ask(ctx, packet)
	// Only the first word counts, so it does not matter that the cap cut off the rest.
	if err != nil || reply.Cause != "" && reply.Cause != verdict.OutputCap {
		return reply, err
	}
	if len(reply.Tokens) == 0 && reply.Text != "" && reply.Cause == "" {
		return reply, errors.New("the server gives no token probabilities for its answer: use kind model, or another server")
	}
	odds := weigh(firstWordOf(reply.Tokens))
	switch {
	case odds.all > mostMass:
		reply.Cause, reply.Detail = verdict.OutOfRange, fmt.Sprintf("the server's probabilities add up to %.3g", odds.all)
	case odds.yes+odds.no < leastMass:
		// If the cap came before the word, the cap stays the cause.
		if reply.Cause == "" {
			reply.Cause, reply.Detail = verdict.Unparsed, "the answer does not start with Yes or No"
		}
	case odds.unlisted > mostUnlisted:
		reply.Cause, reply.Detail = verdict.Unparsed, "the server does not give the probabilities of both Yes and No"
	default:
		reply.Cause, reply.Detail, reply.Text = "", "", fmt.Sprintf(`{"score":%v}`, odds.yes/(odds.yes+odds.no))
	}
	return reply, nil
}

// spaceMarks stand for a space in the tokens of a server that does not decode them.
const spaceMarks = "▁Ġ"

// firstWordOf skips decoration, and reasoning whose opening tag was in the model's template.
func firstWordOf(tokens []ask.Token) ask.Token {
	text := ask.Spell(tokens)
	if _, answer, reasoned := strings.Cut(text, "</think>"); reasoned {
		tokens = ask.TokensFrom(tokens, len(text)-len(answer))
	}
	for _, token := range tokens {
		if strings.Trim(token.Text, spaceMarks+" \t\r\n*_`\"'#>") != "" {
			return token
		}
	}
	return ask.Token{}
}

// odds are the probabilities at one place in an answer.
type odds struct {
	yes, no, all float64
	// unlisted is the most that an answer which the server left out may have had.
	unlisted float64
}

// weigh sums the probability of every spelling of the two answers.
func weigh(token ask.Token) (o odds) {
	candidates := token.Top
	if !slices.ContainsFunc(candidates, func(t ask.Token) bool { return t.Text == token.Text }) {
		candidates = append(slices.Clone(candidates), token)
	}
	least := 1.0
	for _, candidate := range candidates {
		chance := math.Exp(candidate.Logprob)
		o.all, least = o.all+chance, min(least, cmp.Or(chance, 1))
		switch usualWords.outcome(strings.TrimLeft(candidate.Text, spaceMarks)) {
		case verdict.Pass:
			o.yes += chance
		case verdict.Fail:
			o.no += chance
		}
	}
	if len(token.Top) == 0 || math.IsInf(token.Logprob, -1) {
		o.unlisted = 1
	} else if o.yes == 0 || o.no == 0 {
		o.unlisted = min(least, 1-o.all)
	}
	return o
}
