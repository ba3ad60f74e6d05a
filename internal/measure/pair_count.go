package measure

import "github.com/overrule/overrule/internal/measure/stats"

// How two judges did on a run: 2·(A is wrong) + (B is wrong).
const (
	bothRight = iota
	onlyBWrong
	onlyAWrong
	bothWrong
)

// pairCount is one pass over the runs that two judges both answered. Its arrays
// have the failed runs first and then the successful ones.
type pairCount struct {
	runs, aBetter, bBetter int
	aRight                 [2]stats.Rate
	accuracy, shared       stats.Rate
	total                  [2][4]stats.Sum
}

// advantage is twice a task's part in the rate of (d+1)/2, where d is how
// much more often A is right than B.
func advantage[T int64 | float64](j *[4]T) (hits, misses T) {
	tied := j[bothRight] + j[bothWrong]
	return 2*j[onlyBWrong] + tied, 2*j[onlyAWrong] + tied
}

// countPair counts a against b, taking b's results from bResults, and adds their errors to
// pool unless that is nil.
//
// It has a fast path, which counts a task of only plain runs in whole numbers, and a general
// one, addTask. TestFastPathsAgreeWithTheGeneralOnes holds them to the same results.
func (p *pairing) countPair(
	a, b *ComparedJudge, bResults []correctness, pool *pooledErrors,
) *pairCount {
	c := &pairCount{}
	var plainTotal [2][4]int64
	var aRight [2]stats.Counts
	var accuracy, shared stats.Counts
	var others []int32
	task := 0
	for from, to := range p.spans() {
		var plain [2][4]int64
		others = others[:0]
		for i := from; i < to; i++ {
			switch resultA, resultB := a.results[i], bResults[i]; {
			case resultA|resultB <= allWrong && !p.weighted:
				class, cell := p.classes[i]&1, (2*resultA+resultB)&3
				plain[class][cell]++
				plainTotal[class][cell]++
			case bothCounted(resultA, resultB):
				others = append(others, i)
			}
		}
		if len(others) > 0 {
			both, one := c.addTask(p, a, b, &plain, others)
			pool.add(task, both, one)
		} else {
			all := sumClasses(&plain)
			aRight[0].Add(advantage(&plain[0]))
			aRight[1].Add(advantage(&plain[1]))
			accuracy.Add(advantage(&all))
			shared.Add(all[bothWrong], all[onlyAWrong]+all[onlyBWrong])
			pool.add(task, float64(all[bothWrong]), float64(all[onlyAWrong]+all[onlyBWrong]))
		}
		task++
	}
	c.aRight[0].AddCounts(&aRight[0])
	c.aRight[1].AddCounts(&aRight[1])
	c.accuracy.AddCounts(&accuracy)
	c.shared.AddCounts(&shared)
	c.addPlain(plainTotal)
	return c
}

func sumClasses[T int64 | float64](classes *[2][4]T) [4]T {
	f, s := &classes[0], &classes[1]
	return [4]T{f[0] + s[0], f[1] + s[1], f[2] + s[2], f[3] + s[3]}
}

// addRun takes a run that has a weight or mixed trials.
// Each trial of one judge meets each of the other's.
func (c *pairCount) addRun(p *pairing, a, b *ComparedJudge, row int, task *[4]stats.Sum) {
	aRight, aWrong := p.rightAndWrong(a.judge, row)
	bRight, bWrong := p.rightAndWrong(b.judge, row)
	byCell := [4]float64{aRight * bRight, aRight * bWrong, aWrong * bRight, aWrong * bWrong}
	for cell, share := range byCell {
		task[cell].Add(float64(p.Weight(row) * share))
	}
	c.runs++
	c.aBetter += oneIf(aRight > bRight)
	c.bBetter += oneIf(aRight < bRight)
}

// addTask takes a task whose runs at the positions in others are not plain. It
// returns the weight that both judges got wrong, and that only one did.
func (c *pairCount) addTask(
	p *pairing, a, b *ComparedJudge, plain *[2][4]int64, others []int32,
) (both, one float64) {
	var sums [2][4]stats.Sum
	for _, i := range others {
		c.addRun(p, a, b, int(p.rows[i]), &sums[p.classes[i]])
	}
	var weights [2][4]float64
	for class := range weights {
		for cell, sum := range sums[class] {
			weights[class][cell] = float64(plain[class][cell]) + sum.Value()
			c.total[class][cell].Add(sum.Value())
		}
		c.aRight[class].Add(advantage(&weights[class]))
	}
	all := sumClasses(&weights)
	both, one = all[bothWrong], all[onlyAWrong]+all[onlyBWrong]
	c.accuracy.Add(advantage(&all))
	c.shared.Add(both, one)
	return both, one
}

func (c *pairCount) addPlain(plain [2][4]int64) {
	for class, cells := range plain {
		c.aBetter += int(cells[onlyBWrong])
		c.bBetter += int(cells[onlyAWrong])
		for cell, runs := range cells {
			c.runs += int(runs)
			c.total[class][cell].Add(float64(runs))
		}
	}
}

func (c *pairCount) sharedByChance() *float64 {
	var both, either float64
	for _, cells := range c.total {
		aWrong := cells[onlyAWrong].Value() + cells[bothWrong].Value()
		bWrong := cells[onlyBWrong].Value() + cells[bothWrong].Value()
		total := aWrong + cells[onlyBWrong].Value() + cells[bothRight].Value()
		if total > 0 {
			both += aWrong * bWrong / total
			either += aWrong + bWrong - aWrong*bWrong/total
		}
	}
	if either == 0 {
		return nil
	}
	return new(both / either)
}

// pooledErrors gathers the errors of many pairs, task by task.
type pooledErrors struct {
	tasks []struct{ both, one stats.Sum }
}

func (e *pooledErrors) add(task int, both, one float64) {
	if e == nil {
		return
	}
	if task == len(e.tasks) {
		e.tasks = append(e.tasks, struct{ both, one stats.Sum }{})
	}
	e.tasks[task].both.Add(both)
	e.tasks[task].one.Add(one)
}

func (e *pooledErrors) estimate(confidence float64) *Estimate {
	var rate stats.Rate
	for _, task := range e.tasks {
		rate.Add(task.both.Value(), task.one.Value())
	}
	return EstimateOf(rate, confidence)
}
