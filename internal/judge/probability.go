package judge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/ask"
	"github.com/overrule/overrule/internal/bad"
	"github.com/overrule/overrule/internal/config"
	"github.com/overrule/overrule/internal/evidence"
	"github.com/overrule/overrule/internal/verdict"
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
)

// probability is a chat model whose score is its probability of answering yes.
type probability struct {
	model
}

func newProbability(spec config.Judge, env Env) (method, error) {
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

func openProbability(spec config.Judge, env Env) (ask.Asker, error) {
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
		return reply, errors.New("the server gives no token probabilities: use kind model, or another server")
	}
	yes, no := weigh(reply.Tokens)
	if yes+no > mostMass {
		reply.Cause, reply.Detail = verdict.OutOfRange, fmt.Sprintf("the server's probabilities of Yes and No add up to %.3g", yes+no)
	} else if yes+no >= leastMass {
		reply.Cause, reply.Detail, reply.Text = "", "", fmt.Sprintf(`{"score":%v}`, yes/(yes+no))
	} else if reply.Cause == "" {
		reply.Cause, reply.Detail = verdict.Unparsed, "the answer does not start with Yes or No"
	}
	return reply, nil
}

// weigh sums the probability of every spelling of the two answers, at the first word after any reasoning.
func weigh(tokens []ask.Token) (yes, no float64) {
	reasoned := slices.IndexFunc(tokens, func(t ask.Token) bool { return strings.TrimSpace(t.Text) == "</think>" })
	for _, token := range tokens[reasoned+1:] {
		if strings.Trim(token.Text, " \t\r\n*_`\"'#") == "" {
			continue
		}
		candidates := token.Top
		if !slices.ContainsFunc(candidates, func(t ask.Token) bool { return t.Text == token.Text }) {
			candidates = append(slices.Clone(candidates), token)
		}
		for _, candidate := range candidates {
			switch usualWords.outcome(candidate.Text) {
			case verdict.Pass:
				yes += math.Exp(candidate.Logprob)
			case verdict.Fail:
				no += math.Exp(candidate.Logprob)
			}
		}
		if len(token.Top) == 0 {
			// With no alternatives listed, the rest of the probability is not known to be the other answer's.
			return 0, 0
		}
		break
	}
	return yes, no
}
