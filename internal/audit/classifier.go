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

// Classifier is a model that puts judges' misses down to the mechanisms of a taxonomy.
type Classifier struct {
	*reviewer
	taxonomy Taxonomy
}

// NewClassifier describes the named reviewer or judge, or else the first reviewer by name.
func NewClassifier(ctx context.Context, c *config.Config, name string, env judge.Env, taxonomy Taxonomy) (*Classifier, error) {
	reviewers := slices.Sorted(maps.Keys(c.Reviewers))
	if name == "" && len(reviewers) == 0 {
		return nil, bad.At(c.Path(), 0, `no reviewer is declared to read the judges' reasoning: add one under "reviewers", or name a judge with --reader`)
	} else if name == "" {
		name = reviewers[0]
	}
	spec, known := c.Reviewers[name]
	if !known {
		if spec, known = c.Judges[name]; !known {
			return nil, bad.At(c.Path(), 0, "there is no reviewer or judge %q", name)
		}
	}
	reader, err := newReviewer(ctx, name, spec, env, prompt("mechanism.md")+"\n\n"+taxonomy.String())
	return &Classifier{reader, taxonomy}, err
}

// Classify reads the confirmed misses of a study's table that it has not read, and sums them all up.
func (c *Classifier) Classify(ctx context.Context, s *study.Study, t *table.Table, spending Spending, confidence float64) (mix *result.Mix, calls result.Calls, err error) {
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
		mix, err = mechanismsBy(context.WithoutCancel(ctx), s, t, c.Reviewer, confidence)
	}
	return mix, calls, err
}

func (c *Classifier) questions(ctx context.Context, s *study.Study, tx *study.Tx, t *table.Table) (due []question, err error) {
	readings, err := tx.Mechanisms()
	if err != nil {
		return nil, err
	}
	read := readBy(readings, c.Reviewer)
	misses, err := confirmedMisses(tx, t)
	for _, m := range misses {
		if m.attempt == nil {
			continue
		} else if _, done := read[m.attempt.ID]; done {
			continue
		}
		read[m.attempt.ID] = ledger.Reading{}
		var reasoning string
		due = append(due, question{
			to: c.reviewer,
			packet: func() (packet ask.Packet, err error) {
				if reasoning, err = reasoningOf(m.attempt, s.Blobs); err != nil {
					return packet, err
				}
				return c.packet(ctx, s, t.Stored[m.row], t.Passed[m.row], reasoning)
			},
			store: func(tx *study.Tx, call *ledger.CallRecord, text string) error {
				r := ledger.Reading{Reviewer: c.Reviewer, Attempt: m.attempt.ID, Judge: m.judge}
				if call.Cause == "" {
					r.Mechanism, r.Quote, call.Cause = c.read(text, reasoning)
				}
				r.CallRecord = *call
				return tx.AddMechanism(r)
			},
		})
	}
	return due, err
}

// reasoningOf is a judge's whole reply, or of a JSON reply the reason, free of its escapes.
func reasoningOf(a *study.StoredAttempt, blobs blob.Getter) (string, error) {
	if a.Reply == "" {
		return a.Reason, nil
	}
	reply, err := blobs.Get(a.Reply)
	if a.Reason != "" && jsontext.Value(reply).IsValid() {
		return a.Reason, err
	}
	return string(reply), err
}

func (c *Classifier) packet(ctx context.Context, s *study.Study, runID int64, passed label.Truth, reasoning string) (ask.Packet, error) {
	r, checked, err := runBeforeAudit(ctx, s, runID)
	if err != nil {
		return ask.Packet{}, err
	}
	const object = `one JSON object with two keys: "mechanism", a name from the list, and "quote".`
	packet := ask.Packet{System: c.system}
	record := strings.Join([]string{
		quoteUntrusted("instruction", r.Instruction), quoteUntrusted("final_message", r.FinalMessage), stateLabel(passed, checked, r),
		"The judge took it for " + labelWords[opposite(passed)] + ", and wrote:", quoteUntrusted("judge", reasoning),
	}, "\n\n")
	if packet.Parts = []ask.Part{{Text: record + "\n\nAnswer with only " + object}}; c.isAgent() {
		packet.Files = []ask.File{{Path: "miss.txt", Data: []byte(record)}}
		packet.Parts[0].Text = "Read /task/miss.txt. Then write the file /work/verdict.json and stop. It holds " + object
	}
	return packet, nil
}

// minQuoteWords is in words. Fewer are found in any text, and show nothing.
const minQuoteWords = 3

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
