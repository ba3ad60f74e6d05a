package measure

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/run"
)

func withExamples(examples []run.Key, f finding.Finding) finding.Finding {
	f.Examples = examples
	return f
}

// maxExamples is how many runs a finding names.
const maxExamples = 5

// examples counts the runs that test picks, and names the first few. They are
// sorted by key so that the order of the rows does not matter.
func (r *Runs) examples(test rowTest) (count int, first []run.Key) {
	if test == nil {
		return 0, nil
	}
	for row := range r.each() {
		if !test(row) {
			continue
		}
		count++
		key := r.table.Key(row)
		if at, _ := slices.BinarySearchFunc(first, key, compareKeys); at < maxExamples {
			first = slices.Insert(first, at, key)
			first = first[:min(len(first), maxExamples)]
		}
	}
	return count, first
}

func compareKeys(a, b run.Key) int {
	return cmp.Or(
		strings.Compare(a.Batch, b.Batch),
		strings.Compare(a.Agent, b.Agent),
		strings.Compare(a.Task, b.Task),
		strings.Compare(a.ID, b.ID),
	)
}

// shortList lists as many names as fit in part of a line, and counts the rest.
func shortList(names []string) string {
	const room = 70
	shown, used := 1, len(names[0])
	for shown < len(names) && used+len(names[shown]) <= room {
		used += len(names[shown])
		shown++
	}
	separator := ", "
	if slices.ContainsFunc(names[:shown], func(name string) bool {
		return strings.Contains(name, ",")
	}) {
		separator = "; "
	}
	list := strings.Join(names[:shown], separator)
	if shown < len(names) {
		return fmt.Sprintf("%s (and %s)", list, counted(len(names)-shown, "other"))
	}
	return list
}

// counted is "1 run" or "1200 runs". Unlike words.Counted it has no separators, since
// these messages set it beside plain numbers.
func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
