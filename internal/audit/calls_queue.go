package audit

import (
	"context"
	"fmt"

	"github.com/overrule/overrule/internal/campaign/runner"
	"github.com/overrule/overrule/internal/data/ledger"
	"github.com/overrule/overrule/internal/judge"
	"github.com/overrule/overrule/internal/judge/ask"
	"github.com/overrule/overrule/internal/study"
)

// questionQueue is a runner.Queue of the questions to one reviewer.
type questionQueue struct {
	to        *reviewer
	questions []question
	study     *study.Study
	asker     ask.Asker
	// missing counts the answers that are of no use, by cause. All queues share it.
	missing map[string]int
}

// queuesOf sorts questions by reviewer, and keeps their order.
func queuesOf(
	questions []question, s *study.Study, missing map[string]int,
) (queues []*questionQueue) {
	byReviewer := map[*reviewer]*questionQueue{}
	for _, due := range questions {
		q := byReviewer[due.to]
		if q == nil {
			q = &questionQueue{to: due.to, study: s, missing: missing}
			byReviewer[due.to] = q
			queues = append(queues, q)
		}
		q.questions = append(q.questions, due)
	}
	return queues
}

func (q *questionQueue) Judge() *judge.Judge { return q.to.judge }

func (q *questionQueue) Len() int { return len(q.questions) }

func (q *questionQueue) Open(ctx context.Context) error {
	asker, err := judge.Asker(ctx, q.to.judge.Spec, q.to.env)
	if err != nil {
		return fmt.Errorf("%s: %w", q.to.Name, err)
	}
	q.asker = asker
	return nil
}

func (q *questionQueue) Call(ctx context.Context, i int, _ string) (runner.Answer, error) {
	due := q.questions[i]
	text, a, err := q.to.judge.Consult(ctx, q.asker, due.packet, q.study.Blobs)
	if a.Cause != "" {
		text = a.Reason
	}
	store := func(tx *study.Tx) error {
		call := ledger.CallRecord{
			Cause: a.Cause, Retry: a.Retry, Usage: a.Usage,
			Prompt: a.Prompt, Reply: a.Reply, Logs: a.Logs,
		}
		err := due.store(tx, &call, text)
		if call.Cause != "" && !call.Retry {
			q.missing[string(call.Cause)]++
		}
		return err
	}
	return runner.Answer{Attempt: a, Store: store}, err
}

// requests is what question i would send, which is nothing if its packet cannot be built.
func (q *questionQueue) requests(i int) (packets []ask.Packet, _ error) {
	if packet, err := q.questions[i].packet(); err == nil {
		packets = append(packets, packet)
	}
	return packets, nil
}
