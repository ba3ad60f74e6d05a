package study

import (
	"cmp"
	"slices"

	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
)

// startAttempts comes first, so that the digests are unpacked while the runs and labels are read.
func (f *filler) startAttempts() (err error) {
	if f.query.Verdicts {
		f.attempts, err = f.tx.attemptsByJudge()
	}
	return err
}

func (f *filler) verdicts() error {
	if !f.query.Verdicts {
		return nil
	}
	judges, err := f.tx.Judges()
	if err != nil {
		return err
	}
	setAside := map[int64]bool{}
	var attempt int64
	if err := f.tx.each(`SELECT attempt FROM set_aside`, nil, []any{&attempt}, func() error {
		setAside[attempt] = true
		return nil
	}); err != nil {
		return err
	}
	attempts, err := f.attempts()
	if err != nil {
		return err
	}
	for _, name := range f.judgeNames(judges) {
		j, err := judges.Resolve(name)
		if err != nil {
			return err
		}
		f.Judges = append(f.Judges, f.judge(j.JudgeInfo, attempts[j.ID], setAside))
	}
	return nil
}

// judgeNames is every present judge, since a panel may need any of them, and
// the earlier identities that were asked for.
func (f *filler) judgeNames(judges Judges) []string {
	names := judges.Names()
	for _, history := range judges {
		if f.query.Earlier && len(history) > 1 {
			names = append(names, history[0].Name.Previous().String())
		}
	}
	for _, asked := range f.query.Judges {
		if verdict.ParseReference(asked).HasVersion() {
			names = append(names, asked)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (f *filler) judge(j verdict.JudgeInfo, attempts []digested, setAside map[int64]bool) *table.Judge {
	slices.SortFunc(attempts, func(x, y digested) int {
		return cmp.Or(cmp.Compare(x.run, y.run), cmp.Compare(x.trial, y.trial), cmp.Compare(x.id(), y.id()))
	})
	b := &table.JudgeBuilder{Judge: table.Judge{JudgeInfo: j}}
	if f.query.Details {
		b.Evidence, b.Flags = &table.Column{}, []verdict.Flags{}
	}
	var current trial
	for _, a := range attempts {
		if a.run != current.run || a.trial != current.number {
			current.addTo(b)
			current = trial{run: a.run, number: a.trial}
		}
		current.take(a, setAside[a.id()])
	}
	current.addTo(b)
	return b.Build(f.Len())
}

// trial folds the attempts at one trial, oldest first, into its verdict.
type trial struct {
	run, number int32
	// counts has no digest while every attempt is invalidated.
	counts digested

	cost             float64
	priced, unpriced bool
}

func (t *trial) take(a digested, invalidated bool) {
	switch {
	case !invalidated:
		t.counts = a
	case t.counts.digest != nil && entry(t.counts.Retry, t.counts.at()):
		// A call that failed before the invalidated one is not why the verdict is missing.
		t.counts = digested{}
	}
	if entry(a.Priced, a.at()) {
		t.cost, t.priced = t.cost+entry(a.Cost, a.at()), true
	} else if !entry(a.Retry, a.at()) {
		t.unpriced = true
	}
}

func (t *trial) addTo(b *table.JudgeBuilder) {
	if t.run == 0 {
		return
	}
	a, v := t.counts, verdict.Absent(verdict.Invalidated, "")
	if a.digest != nil {
		v = a.verdict()
	}
	i := b.Add(RowOf(int64(t.run)), int(t.number), v)
	if t.priced && !t.unpriced {
		b.Cost.Set(i, t.cost)
	}
	if b.Evidence == nil {
		return
	}
	b.Flags = append(b.Flags, 0)
	if a.digest == nil {
		return
	}
	b.Flags[i] = verdict.Flags(entry(a.Flags, a.at()))
	if evidence := entry(a.Evidence, a.at()); evidence != "" {
		b.Evidence.Set(i, evidence)
	}
	if tokens := entry(a.InputTokens, a.at()); tokens > 0 {
		b.InputTokens.Set(i, float64(tokens))
	}
	if latency := entry(a.LatencyMS, a.at()); latency > 0 {
		b.LatencyMS.Set(i, float64(latency))
	}
}
