package audit

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/overrule/overrule/internal/audit/result"
	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/base/blob"
	"github.com/overrule/overrule/internal/campaign/runner"
	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/ledger"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/judge"
	"github.com/overrule/overrule/internal/judge/ask"
	"github.com/overrule/overrule/internal/study"
)

// Classifier is a model that names the mechanism of each of the judges' misses, from a taxonomy.
type Classifier struct {
	*reviewer
	taxonomy Taxonomy
	misses   missFinder
}

// NewClassifier describes the named reviewer or judge, or else the first reviewer by name.
func NewClassifier(
	ctx context.Context, c *config.Config, name string, env judge.Env, taxonomy Taxonomy,
) (*Classifier, error) {
	reviewers := slices.Sorted(maps.Keys(c.Reviewers))
	if name == "" && len(reviewers) == 0 {
		return nil, bad.At(c.Path(), 0, `no reviewer is declared to read the judges' reasoning: `+
			`add one under "reviewers", or name a judge with --reader`)
	}
	if name == "" {
		name = reviewers[0]
	}
	spec, known := c.Reviewers[name]
	if !known {
		spec, known = c.Judges[name]
	}
	if !known {
		return nil, bad.At(c.Path(), 0, "there is no reviewer or judge %q", name)
	}
	system := prompt("mechanism.md") + "\n\n" + taxonomy.String()
	reader, err := newReviewer(ctx, name, spec, env, system)
	return &Classifier{reader, taxonomy, confirmedMisses}, err
}

// Classify reads the misses of a study's table that it has not yet read, and sums up all of
// them. They are those that an audit confirmed, unless [Classifier.ReadErrors] came first.
func (c *Classifier) Classify(
	ctx context.Context, s *study.Study, t *table.Table, spending Spending, confidence float64,
) (mix *result.Mix, calls result.Calls, err error) {
	err = runner.Exclusively(s, leaseKind, func(leases runner.Leases) error {
		var questions []question
		err := s.View(ctx, func(tx *study.Tx) (err error) {
			questions, err = c.questions(ctx, s, tx, t)
			return err
		})
		if err == nil {
			calls, err = askAll(ctx, s, leases, questions, spending)
		}
		return err
	})
	if err == nil {
		mix, err = mechanismsBy(context.WithoutCancel(ctx), s, t, c.misses, c.Reviewer, confidence)
	}
	return mix, calls, err
}

func (c *Classifier) questions(
	ctx context.Context, s *study.Study, tx *study.Tx, t *table.Table,
) (due []question, err error) {
	readings, err := tx.Mechanisms()
	if err != nil {
		return nil, err
	}
	read := readBy(readings, c.Reviewer)
	misses, err := c.misses(tx, t)
	if err != nil {
		return nil, err
	}
	for _, m := range misses {
		if m.attempt == nil {
			continue
		}
		if _, done := read[m.attempt.ID]; !done {
			read[m.attempt.ID] = ledger.Reading{} // two names of one judge share their attempts
			due = append(due, c.question(ctx, s, t, m))
		}
	}
	return due, nil
}

func (c *Classifier) question(
	ctx context.Context, s *study.Study, t *table.Table, m miss,
) question {
	// The reasoning is loaded for the packet, and kept to check the quote against.
	var reasoning string
	packet := func() (_ ask.Packet, err error) {
		reasoning, err = reasoningOf(m.attempt, s.Blobs)
		if err != nil {
			return ask.Packet{}, err
		}
		return c.packet(ctx, s, t.Stored[m.row], t.Passed[m.row], reasoning)
	}
	store := func(tx *study.Tx, call *ledger.CallRecord, text string) error {
		r := ledger.Reading{Reviewer: c.Reviewer, Attempt: m.attempt.ID, Judge: m.judge}
		if call.Cause == "" {
			r.Mechanism, r.Quote, call.Cause = c.read(text, reasoning)
		}
		r.CallRecord = *call
		return tx.AddMechanism(r)
	}
	return question{to: c.reviewer, packet: packet, store: store}
}

// reasoningOf is all that a judge wrote: what it thought, if that is stored, and its reply.
func reasoningOf(a *study.StoredAttempt, blobs blob.Getter) (string, error) {
	reply, err := replyOf(a, blobs)
	if err != nil || a.Logs[ask.ReasoningLog] == "" {
		return reply, err
	}
	thought, err := blobs.Get(a.Logs[ask.ReasoningLog])
	return string(thought) + "\n\n" + reply, err
}

// replyOf is a judge's whole reply, or of a JSON reply the reason, free of its escapes.
func replyOf(a *study.StoredAttempt, blobs blob.Getter) (string, error) {
	if a.Reply == "" {
		return a.Reason, nil
	}
	reply, err := blobs.Get(a.Reply)
	if a.Reason != "" && jsontext.Value(reply).IsValid() {
		return a.Reason, err
	}
	return string(reply), err
}

func (c *Classifier) packet(
	ctx context.Context, s *study.Study, runID int64, passed label.Truth, reasoning string,
) (ask.Packet, error) {
	r, checked, err := runBeforeAudit(ctx, s, runID)
	if err != nil {
		return ask.Packet{}, err
	}
	record := strings.Join([]string{
		QuoteUntrusted("instruction", r.Instruction),
		QuoteUntrusted("final_message", r.FinalMessage),
		StateLabel(passed, checked, r),
		"The judge took it for " + labelWords[opposite(passed)] + ", and wrote:",
		QuoteUntrusted("judge", reasoning),
	}, "\n\n")
	const object = `one JSON object with two keys: "mechanism", a name from the list, and "quote".`
	packet := ask.Packet{System: c.system}
	text := record + "\n\nAnswer with only " + object
	if c.isAgent() {
		packet.Files = []ask.File{{Path: "miss.txt", Data: []byte(record)}}
		text = "Read /task/miss.txt. Then write the file /work/verdict.json and stop. " +
			"It holds " + object
	}
	packet.Parts = []ask.Part{{Text: text}}
	return packet, nil
}

// minQuoteWords is the shortest quote. Fewer words are found in any text, and show nothing.
const minQuoteWords = 3

// read finds the mechanism in a reply, with a quote that must be in the judge's reasoning.
func (c *Classifier) read(text, reasoning string) (mechanism, quote string, cause verdict.Cause) {
	var object struct {
		Mechanism string `json:"mechanism"`
		Quote     string `json:"quote"`
	}
	if !decodeReply(text, &object) {
		return "", "", verdict.Unparsed
	}
	mechanism, quote = c.taxonomy.find(object.Mechanism), strings.TrimSpace(object.Quote)
	// Scripts that put no spaces between words take about three bytes a character.
	long := len(strings.Fields(quote)) >= minQuoteWords || len(quote) >= 24
	switch {
	case mechanism == "":
		return "", "", verdict.Unrecognised
	case !long || !label.Answers(reasoning, quote):
		return "", "", ledger.Unquoted
	}
	return mechanism, truncateReason(quote), ""
}
