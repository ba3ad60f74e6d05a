package baseline

import (
	"maps"
	"slices"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/table"
)

// judgePair is a present judge and its earlier self.
type judgePair struct{ now, before *table.Judge }

func (j *joiner) pairJudges() error {
	present, earlier := j.presentJudges(), currentJudges(j.Before.Judges)
	if len(present) == 0 {
		return bad.Errorf("no present judge has verdicts, and self-report is only the agent's " +
			`own word: get some with "overrule judge"`)
	}
	if err := j.checkWas(present); err != nil {
		return err
	}
	for _, now := range present {
		before, err := j.earlierSelf(now, earlier)
		if err != nil {
			return err
		}
		if before == nil && len(present) == 1 && len(earlier) == 1 && j.replaces(now, earlier[0]) {
			before = earlier[0]
		}
		if before == nil {
			j.result.JudgesNew = append(j.result.JudgesNew, now.Name.String())
		} else {
			j.pairs = append(j.pairs, judgePair{now, before})
		}
	}
	if len(j.pairs) == 0 || j.choosesJudges() && len(j.result.JudgesNew) > 0 {
		return bad.At(j.File, 0, "there is nothing to set against %s: its judges are %s; "+
			"run \"overrule judge\" if one is still to be measured, or pair two with --was NEW=OLD",
			words.List(j.result.JudgesNew), words.List(j.Before.JudgeNames()))
	}
	j.noteUnpaired(earlier)
	return nil
}

func (j *joiner) choosesJudges() bool { return len(j.Selection.Judges) > 0 }

// presentJudges leaves out the agent's own word, which no gate is about.
func (j *joiner) presentJudges() []*table.Judge {
	if !j.choosesJudges() {
		return currentJudges(j.Now.Judges)
	}
	return slices.DeleteFunc(slices.Clone(j.Now.Judges), func(judge *table.Judge) bool {
		return judge.Name.IsSelfReport()
	})
}

// currentJudges leaves out self-report, and an earlier identity that stands beside the present one.
func currentJudges(judges []*table.Judge) []*table.Judge {
	return slices.DeleteFunc(slices.Clone(judges), func(judge *table.Judge) bool {
		supersedes := func(other *table.Judge) bool { return other.Name == judge.Name.Present() }
		return judge.Name.IsSelfReport() ||
			judge.Name.HasVersion() && slices.ContainsFunc(judges, supersedes)
	})
}

func (j *joiner) checkWas(present []*table.Judge) error {
	names := (&table.Table{Judges: present}).JudgeNames()
	for _, name := range slices.Sorted(maps.Keys(j.Was)) {
		if !slices.Contains(names, name) {
			return bad.Errorf("--was names %q, which has no verdicts now; the judges are: %s",
				name, words.List(names))
		}
		if j.Before.Judge(j.Was[name]) == nil {
			return bad.At(j.File, 0, "--was names %q, which has no verdicts here; the judges are: %s",
				j.Was[name], words.List(j.Before.JudgeNames()))
		}
	}
	return nil
}

// earlierSelf is the judge that the user named, or the one of the same name, or else of the same
// identity. It is nil if there is none.
func (j *joiner) earlierSelf(now *table.Judge, earlier []*table.Judge) (*table.Judge, error) {
	if was, given := j.Was[now.Name.String()]; given {
		return j.Before.Judge(was), nil
	}
	named := slices.DeleteFunc(slices.Clone(earlier), func(before *table.Judge) bool {
		return before.Name.Present() != now.Name.Present()
	})
	if len(named) > 1 {
		return nil, bad.At(j.File, 0,
			"%s has several identities here, %s: choose one with --was %[1]s=%[3]s",
			now.Name, words.List((&table.Table{Judges: named}).JudgeNames()), named[0].Name)
	}
	if len(named) == 1 {
		return named[0], nil
	}
	for _, before := range earlier {
		if now.Identity != "" && before.Identity == now.Identity {
			return before, nil
		}
	}
	return nil, nil
}

// replaces reports whether the one judge now may be taken for the successor of the one before.
// It is not while that one is still declared, and only lacks its verdicts.
func (j *joiner) replaces(now, before *table.Judge) bool {
	stays := j.Declared != nil && j.Declared(before.Name.Declared()) && !j.choosesJudges()
	return !stays && now.Name.ClaimHidden() == before.Name.ClaimHidden()
}

func (j *joiner) noteUnpaired(earlier []*table.Judge) {
	for _, before := range earlier {
		paired := func(p judgePair) bool { return p.before.Name.Present() == before.Name.Present() }
		if !j.choosesJudges() && !slices.ContainsFunc(j.pairs, paired) {
			j.result.JudgesGone = append(j.result.JudgesGone, before.Name.String())
		}
	}
	// What was said of a judge that is not compared bears on nothing here.
	var names []string
	for _, pair := range j.pairs {
		names = append(names, pair.now.Name.String())
	}
	j.joined.Warnings = j.Now.Warnings.Concerning(names)
	if gone := j.result.JudgesGone; len(gone) > 0 {
		j.joined.Warnings.Addf(finding.BaselineJudgeGone, "the baseline has %s, with no verdicts now: "+
			"if a judge was renamed, say so with --was NEW=OLD", words.List(gone))
	}
	if added := j.result.JudgesNew; len(added) > 0 {
		j.joined.Warnings.Addf(finding.BaselineJudgeNew,
			"these judges are not in the baseline, so they are neither compared nor gated: %s", words.List(added))
	}
}
