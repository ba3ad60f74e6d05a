package improve

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/base/blob"
	"github.com/overrule/overrule/internal/base/lazy"
	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/campaign/runner"
	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/judge"
	"github.com/overrule/overrule/internal/judge/ask"
	"github.com/overrule/overrule/internal/study"
)

// leastOutputTokens is the room that a whole prompt needs. A judge's own cap may be far lower.
const leastOutputTokens = 4096

// Writer is the model that rewrites one judge's prompt.
type Writer struct {
	// judge describes the writer's model, and knows its price.
	judge   *judge.Judge
	subject *judge.Judge
	env     judge.Env
	asker   ask.Asker
}

// NewWriter finds a name among the judges, and then the reviewers. With none, the writer is the
// subject's own model. It needs no key.
func NewWriter(
	ctx context.Context, c *config.Config, name string, subject *judge.Judge, env judge.Env,
) (*Writer, error) {
	name = cmp.Or(name, subject.Name.Declared())
	declared := map[string]config.JudgeSpec{}
	maps.Copy(declared, c.Reviewers)
	maps.Copy(declared, c.Judges)
	entry, known := declared[name]
	if !known {
		return nil, bad.At(c.Path(), 0, "--writer is %q, which is not declared; the names here are: %s",
			name, words.List(slices.Sorted(maps.Keys(declared))))
	}
	if entry.KindName() != config.KindModel {
		return nil, bad.At(c.Path(), 0, "--writer is %s, of kind %s: a writer is of kind %s",
			name, entry.KindName(), config.KindModel)
	}
	spec := config.JudgeSpec{Endpoint: entry.Endpoint, Evidence: entry.Evidence}
	if spec.MaxOutputTokens > 0 {
		spec.MaxOutputTokens = max(spec.MaxOutputTokens, leastOutputTokens)
	}
	described, err := judge.New(ctx, verdict.NameOf(name), spec, env)
	return &Writer{judge: described, subject: subject, env: env}, err
}

// Judge describes the writer's model.
func (w *Writer) Judge() *judge.Judge { return w.judge }

// Call is one request to a writer, as a [runner.Queue].
type Call struct {
	*Writer
	Request Request
	Sent    ask.Packet
	Study   *study.Study
}

func (c *Call) key() string {
	return blob.Hash(fmt.Appendf(nil, "%q%s", c.judge.Spec.Settings(), judge.Transcribe(c.Sent)))
}

// Len is 1.
func (c *Call) Len() int { return 1 }

// Open reads the writer's key.
func (c *Call) Open(ctx context.Context) (err error) {
	if c.asker != nil {
		return nil
	}
	if c.asker, err = judge.Asker(ctx, c.judge.Spec, c.env); err != nil {
		return fmt.Errorf("%s: %w", c.judge.Name, err)
	}
	return nil
}

// Call asks the writer. Only an answered call is stored.
func (c *Call) Call(ctx context.Context, _ int, _ string) (runner.Answer, error) {
	compose := func() (ask.Packet, error) { return c.Sent, nil }
	_, attempt, err := c.judge.Consult(ctx, c.asker, compose, c.Study.Blobs)
	store := func(tx *study.Tx) error {
		if attempt.Retry {
			return nil
		}
		var runs []int64
		for _, example := range c.Request.Examples {
			runs = append(runs, example.Run)
		}
		return tx.AddRewrite(c.key(), runs, attempt)
	}
	return runner.Answer{Attempt: attempt, Store: store}, err
}

// Answer is what a writer made of a request: a prompt, or else why there is none.
type Answer struct{ Prompt, Lacking string }

// Stored is the answer that the call has had, or nil.
func (c *Call) Stored(tx *study.Tx) (*Answer, error) {
	attempt, err := tx.Rewrite(c.key())
	switch {
	case attempt == nil || err != nil:
		return nil, err
	case attempt.Cause == verdict.TooLong:
		return &Answer{Lacking: "too long for the writer: lower its evidence's text_bytes"}, nil
	case attempt.Cause == verdict.OutputCap:
		return &Answer{Lacking: "the answer was cut off at the writer's max_output_tokens"}, nil
	case attempt.Cause != "":
		return &Answer{Lacking: fmt.Sprintf("the writer gave no answer (%s)", attempt.Cause)}, nil
	}
	var reply []byte
	if attempt.Reply != "" {
		if reply, err = tx.Blobs().Get(attempt.Reply); err != nil {
			return nil, fmt.Errorf("reading the writer's stored answer: %w", err)
		}
	}
	if prompt := promptIn(string(reply)); prompt != "" {
		return &Answer{Prompt: prompt}, nil
	}
	return &Answer{Lacking: "no prompt between <prompt> and </prompt>"}, nil
}

var (
	promptTag = lazy.Regexp(`(?i)<(/?)prompt>`)
	// asSaved makes a text what a prompt file that holds it is read as.
	asSaved = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\ufeff", "", "\x00", "")
)

// promptIn takes the longest text between the tags, since a reply may also repeat the words
// "between <prompt> and </prompt>".
func promptIn(reply string) (prompt string) {
	reply = asSaved.Replace(strings.ToValidUTF8(reply, ""))
	from := -1
	for _, tag := range promptTag().FindAllStringSubmatchIndex(reply, -1) {
		if opens := tag[2] == tag[3]; opens {
			from = tag[1]
			continue
		}
		if from >= 0 {
			if text := strings.TrimSpace(reply[from:tag[0]]); len(text) > max(len(prompt), len("and")) {
				prompt = text
			}
		}
		from = -1
	}
	return prompt
}
