package measure

import (
	"slices"

	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/measure/stats"
)

// Pair is two judges on the labelled runs that both answered. Differences are A minus B.
type Pair struct {
	A        string   `json:"a"`
	B        string   `json:"b"`
	Relation Relation `json:"relation,omitzero"`
	Runs     int      `json:"runs"`
	// LeftOut counts further such runs whose label depends on the claim that
	// one of the two was not shown.
	LeftOut int `json:"left_out,omitzero"`

	FPR      *Diff `json:"fpr"`
	TPR      *Diff `json:"tpr"`
	Accuracy *Diff `json:"accuracy"`
	// Balanced is for a hard set.
	Balanced *Diff `json:"balanced,omitzero"`

	// These count the runs on which one was right more often than the other.
	ABetter int `json:"a_better"`
	BBetter int `json:"b_better"`
	// Changed lists those runs, for a related pair or for the only one. New names the judge for
	// which they got worse or better.
	New     string   `json:"new,omitzero"`
	Changed []Change `json:"changed,omitempty"`
	// Unanswered is for a pair with a baseline.
	Unanswered []Unanswered `json:"unanswered,omitempty"`

	// SharedErrors is the share that both got wrong of the runs that either did,
	// and SharedByChance what it would be if, given the label, they erred independently.
	SharedErrors   *Estimate `json:"shared_errors"`
	SharedByChance *float64  `json:"shared_by_chance"`
}

// pairing is what all the pairs of one comparison share.
type pairing struct {
	*Runs
	confidence float64
	onlyPair   bool
	// classes is 0 for a failed run and 1 for a successful one, in the order of the rows.
	classes   []uint8
	minPseudo [2]float64
	// restsOnClaim picks the runs whose label depends on the agent's last message.
	restsOnClaim                 rowTest
	hardSet                      *hardSetGroups
	withinFamily, acrossFamilies pooledErrors
}

func newPairing(r *Runs, confidence float64, onlyPair bool) *pairing {
	kinds := r.table.Columns[table.Kind]
	p := &pairing{
		Runs: r, confidence: confidence, onlyPair: onlyPair, classes: make([]uint8, r.Len()),
		minPseudo:    [2]float64{r.minPseudoWeight(label.No), r.minPseudoWeight(label.Yes)},
		restsOnClaim: matching(kinds, string(run.Question), string(run.Unachievable)),
	}
	for i, row := range r.rows {
		p.classes[i] = uint8(oneIf(r.labels[row] == label.Yes))
	}
	if r.table.SelectedBy != nil {
		p.hardSet = new(r.hardSetGroups())
	}
	return p
}

func (p *pairing) pair(a, b *ComparedJudge) *Pair {
	pair := p.differences(a, b, p.poolFor(a, b))
	if pair.Relation != "" || p.onlyPair {
		pair.New = newer(pair, a.judge, b.judge)
		pair.Changed = p.changes(pair, a, b)
	}
	return pair
}

// leftOutOf picks the runs that a pair is not compared on, though both answered.
func (p *pairing) leftOutOf(pair *Pair) rowTest {
	if pair.Relation == RelationClaim {
		return p.restsOnClaim
	}
	return nil
}

// differences is a pair without its list of changes. It adds their errors to pool, if any.
func (p *pairing) differences(a, b *ComparedJudge, pool *pooledErrors) *Pair {
	pair := &Pair{A: a.Name, B: b.Name, Relation: relationOf(a.judge, b.judge)}
	results := b.results
	leaveOut := p.leftOutOf(pair)
	if leaveOut != nil {
		results = slices.Clone(results)
		for i, row := range p.rows {
			if leaveOut(int(row)) {
				pair.LeftOut += oneIf(bothCounted(a.results[i], results[i]))
				results[i] = notCounted
			}
		}
	}
	count := p.countPair(a, b, results, pool)
	pair.Runs, pair.ABetter, pair.BBetter = count.runs, count.aBetter, count.bBetter
	for class := range count.aRight {
		// advantage counts each run twice, so the pseudo-task is doubled too.
		count.aRight[class].MinPseudoLow = 2 * p.minPseudo[class]
		count.aRight[class].MinPseudoHigh = 2 * p.minPseudo[class]
	}
	// To be right more often on failed runs is to pass fewer of them.
	pair.FPR = p.diff(count.aRight[0].Complement())
	pair.TPR = p.diff(count.aRight[1])
	pair.Accuracy = p.diff(count.accuracy)
	pair.SharedErrors = EstimateOf(count.shared, p.confidence)
	pair.SharedByChance = count.sharedByChance()
	if p.hardSet != nil {
		pair.Balanced = p.diff(p.hardSet.balancedRate(func(row int) (float64, float64) {
			aRight, aWrong := p.rightAndWrong(a.judge, row)
			bRight, bWrong := p.rightAndWrong(b.judge, row)
			if aRight+aWrong == 0 || bRight+bWrong == 0 || leaveOut.picks(row) {
				return 0, 0
			}
			return (aRight + bWrong) / 2, (aWrong + bRight) / 2
		}))
	}
	return pair
}

// diff maps a rate of (d+1)/2 back to the difference d.
func (p *pairing) diff(rate stats.Rate) *Diff {
	if !rate.Defined() {
		return nil
	}
	low, high := rate.Interval(p.confidence)
	value := (rate.Hits() - rate.Complement().Hits()) / rate.Total()
	return &Diff{Estimate: Estimate{Value: value, Low: 2*low - 1, High: 2*high - 1}, P: rate.P(0.5)}
}

func (p *pairing) poolFor(a, b *ComparedJudge) *pooledErrors {
	switch {
	case a.Family == "" || b.Family == "" || a.judge.Name.Declared() == b.judge.Name.Declared():
		return nil
	case a.Family == b.Family:
		return &p.withinFamily
	default:
		return &p.acrossFamilies
	}
}
