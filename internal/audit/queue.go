package audit

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/audit/result"
	"github.com/overrule/overrule/internal/base/blob"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/ledger"
	"github.com/overrule/overrule/internal/data/panel"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/measure/stats"
	"github.com/overrule/overrule/internal/study"
)

// DefaultSample is how many judge-label disagreements a queue usually holds.
const DefaultSample = 20

// QueueOptions say how the queue's random part is drawn.
type QueueOptions struct {
	Sample int
	Seed   uint64
}

// Queue lists the runs of a study's table that deserve a person's time. A run
// is listed once, for its first reason, and leaves when its label is settled.
func Queue(ctx context.Context, s *study.Study, t *table.Table, o QueueOptions) (*result.Queue, error) {
	q := &result.Queue{Seed: o.Seed}
	err := s.View(ctx, func(tx *study.Tx) error {
		outcomes, err := tx.Outcomes()
		if err != nil {
			return err
		}
		incomplete, err := incompleteReviews(tx, outcomes)
		if err != nil {
			return err
		}
		sorter := triage{t, independentJudges(t), measure.Categories(t), outcomes, incomplete}
		rows := map[result.Why][]int{}
		for row := range t.Len() {
			if why := sorter.why(row); why != "" {
				rows[why] = append(rows[why], row)
			}
		}
		q.Disagreements, rows[result.Sampled] = len(rows[result.Sampled]), sorter.draw(rows[result.Sampled], o)
		for _, why := range result.Whys {
			for _, row := range rows[why] {
				key, id := t.Key(row), t.Stored[row]
				q.Items = append(q.Items, result.Item{Key: key, Run: id, Ticket: ticket(id, key), Why: why, Passed: t.Passed[row].Pointer()})
			}
		}
		return nil
	})
	return q, err
}

// ticket survives a spreadsheet, which rewrites ids such as 007 and 1e5, and fits no other study's run.
func ticket(id int64, key run.Key) string {
	return fmt.Sprintf("item-%d-%.6s", id, blob.Hash([]byte(key.String())))
}

// incompleteReviews finds the undecided runs on which a review is missing for good.
func incompleteReviews(tx *study.Tx, outcomes map[int64]ledger.Outcome) (map[int64]bool, error) {
	runs, err := tx.ReviewedRuns()
	if err != nil {
		return nil, err
	}
	for id := range runs {
		if _, decided := outcomes[id]; decided {
			delete(runs, id)
			continue
		}
		reviews, err := tx.Reviews(id)
		if err != nil {
			return nil, err
		}
		runs[id] = slices.ContainsFunc(reviews, func(r ledger.Review) bool { return r.Vote == "" && !r.Retry })
	}
	return runs, nil
}

// independentJudges leaves out the agent's own word, and panels, which only repeat their members.
func independentJudges(t *table.Table) []*table.Judge {
	return slices.DeleteFunc(slices.Clone(t.Judges), func(j *table.Judge) bool { return j.Name.IsSelfReport() || j.Kind == panel.Kind })
}

// majority is what a judge said in most of its returned trials. A tie is Unknown.
func majority(j *table.Judge, row int) label.Truth {
	if passes, returned := j.Votes(row); 2*passes != returned {
		return label.TruthOf(2*passes > returned)
	}
	return label.Unknown
}

func missed(t *table.Table, j *table.Judge, row int) bool {
	return t.Passed[row] != label.Unknown && majority(j, row) == opposite(t.Passed[row])
}

type triage struct {
	t          *table.Table
	judges     []*table.Judge
	categories []measure.Category
	outcomes   map[int64]ledger.Outcome
	incomplete map[int64]bool
}

func (q triage) why(row int) result.Why {
	id := q.t.Stored[row]
	switch status := q.outcomes[id].Status; {
	case status == ledger.Split:
		return result.SplitVote
	case status == ledger.Defect:
		return result.UnruledDefect
	case status != "":
		return ""
	case q.incomplete[id]:
		return result.IncompleteReview
	case q.familiesDisagree(row):
		return result.FamiliesDisagree
	case q.categories[row] == measure.FalseSuccess && q.t.Value(table.Kind, row) == string(run.Question):
		return result.FalseSuccess
	case slices.ContainsFunc(q.judges, func(j *table.Judge) bool { return missed(q.t, j, row) }):
		return result.Sampled
	}
	return ""
}

// familiesDisagree takes a judge of no known family for a family of its own.
func (q triage) familiesDisagree(row int) bool {
	var said [3]bool
	first, several := "", false
	for _, j := range q.judges {
		if vote := majority(j, row); vote != label.Unknown {
			family := cmp.Or(j.Family, j.Name.Declared())
			first = cmp.Or(first, family)
			said[vote], several = true, several || !strings.EqualFold(family, first)
		}
	}
	return several && said[label.Yes] && said[label.No]
}

func (q triage) draw(rows []int, o QueueOptions) []int {
	lots := make(map[int]uint64, len(rows))
	for _, row := range rows {
		lots[row] = stats.Lot(o.Seed, "queue", q.t.Key(row).String())
	}
	slices.SortFunc(rows, func(a, b int) int { return cmp.Compare(lots[a], lots[b]) })
	return rows[:min(len(rows), o.Sample)]
}

// Briefs reads what a person needs at hand for each item.
func Briefs(ctx context.Context, s *study.Study, items []result.Item) (briefs []result.Brief, err error) {
	for _, item := range items {
		r, checked, err := runBeforeAudit(ctx, s, item.Run)
		if err != nil {
			return nil, err
		}
		history, err := HistoryOf(ctx, s, item.Run)
		if err != nil {
			return nil, err
		}
		briefs = append(briefs, result.Brief{
			Instruction: r.Instruction, FinalMessage: r.FinalMessage, Expected: checked.Expected, CheckerOutput: checked.Detail,
			Reviews: answered(history.Reviews, label.TruthOfPointer(item.Passed)),
		})
	}
	return briefs, nil
}

// answered is the reviews of one label that will not be asked for again.
func answered(reviews []ledger.Review, passed label.Truth) []ledger.Review {
	return slices.DeleteFunc(reviews, func(r ledger.Review) bool { return r.Retry || r.Passed != passed })
}
