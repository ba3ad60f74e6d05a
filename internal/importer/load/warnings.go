package load

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/importer"
)

// maxWarningsPerCode is how many warnings of one code are worth reading.
const maxWarningsPerCode = 10

// warningLog gathers the warnings of one path. What sources call is safe for concurrent use.
type warningLog struct {
	mu           sync.Mutex
	added        finding.List
	countByCode  map[string]int
	scorers      []string
	filesMatched atomic.Bool

	broken, empty, modelLabelled, repeated, leftOut tally
}

// tally counts runs of one kind, and keeps the first as an example.
type tally struct {
	runs  int
	first string
}

func (t *tally) add(example string) {
	if t.runs++; t.runs == 1 {
		t.first = example
	}
}

func (n *warningLog) Warnf(code, format string, args ...any) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.countByCode == nil {
		n.countByCode = map[string]int{}
	}
	if before := len(n.added); n.countByCode[code] < maxWarningsPerCode {
		n.added.Addf(code, format, args...)
		n.countByCode[code] += len(n.added) - before
	}
}

func (n *warningLog) OfferScorers(scorers ...string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, scorer := range scorers {
		if at, known := slices.BinarySearch(n.scorers, scorer); !known {
			n.scorers = slices.Insert(n.scorers, at, scorer)
		}
	}
}

func (n *warningLog) checkScorer(scorer, path string) error {
	switch {
	case scorer == "" || slices.Contains(n.scorers, scorer):
		return nil
	case len(n.scorers) == 0:
		return bad.At(path, 0, "--scorer is %q, but these runs have no named scores", scorer)
	}
	return bad.At(path, 0, "--scorer is %q, but the scorers are %s", scorer, strings.Join(n.scorers, ", "))
}

func (n *warningLog) observe(record *importer.Record, place string, repeated bool) {
	content := &record.Run.Content
	if len(content.Broken) > 0 {
		n.broken.add(place)
		n.Warnf("broken_evidence", "%s: run %s: %s", place, record.Run.ID, strings.Join(content.Broken[:min(len(content.Broken), 3)], "; "))
	} else if !content.Recorded() {
		n.empty.add(place)
	}
	if record.Label.Origin == label.Model && record.Label.Passed != label.Unknown {
		n.modelLabelled.add(record.Label.By)
	}
	if repeated {
		n.repeated.add(place)
	}
	if links := record.Attacher.LeftOut; len(links) > 0 {
		n.leftOut.add(links[0])
	}
}

// warnings are sorted, since sources are read concurrently.
func (n *warningLog) warnings(pattern string) finding.List {
	list := slices.SortedFunc(slices.Values(n.added), func(a, b finding.Warning) int { return strings.Compare(a.Code+a.Message, b.Code+b.Message) })
	for _, kind := range []struct {
		tally
		code, message string
	}{
		{n.broken, "broken_evidence", "runs with a part lost, which no judge will grade: %d (the first is at %s)"},
		{n.empty, "nothing_to_judge", "runs with no trajectory, which keep their label and have nothing to judge: %d (the first is at %s)"},
		{n.modelLabelled, "model_labels", "labels that are another model's opinion and not a checked outcome: %d (the first is by %q)"},
		{n.repeated, "repeated_runs", "runs that are given more than once and stored once: %d (the first repeat is at %s)"},
		{n.leftOut, "links_left_out", "runs that left links or special files behind, which are not attached: %d (the first is %s)"},
	} {
		if kind.runs > 0 {
			list = append(list, finding.Warning{Code: kind.code, Message: fmt.Sprintf(kind.message, kind.runs, kind.first)})
		}
	}
	if pattern != "" && !n.filesMatched.Load() {
		list = append(list, finding.Warning{Code: "no_files", Message: fmt.Sprintf("--files %q matches no file of any run", pattern)})
	}
	return list
}
