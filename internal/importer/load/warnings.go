package load

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/importer"
	"github.com/overrule/overrule/internal/importer/attach"
)

// maxWarningsPerCode keeps one kind of warning from flooding the summary.
const maxWarningsPerCode = 10

// warningLog gathers the warnings of one path. Warnf and OfferScorers are safe for
// concurrent use.
type warningLog struct {
	mu           sync.Mutex
	added        finding.List
	countByCode  map[finding.Code]int
	scorers      []string
	filesMatched atomic.Bool

	broken, empty, modelLabelled, repeated, leftOut tally
	kept, withheld                                  namesTally
}

// tally counts runs of one kind, and keeps the first as an example.
type tally struct {
	runs  int
	first string
}

func (t *tally) add(example string) {
	if t.runs == 0 {
		t.first = example
	}
	t.runs++
}

// namesTally counts the runs that have some keys, and lists the first few of those.
type namesTally struct {
	tally
	names []string
}

func (t *namesTally) addNames(place string, names []string) {
	if len(names) > 0 {
		t.add(place)
	}
	for _, name := range names {
		t.names = attach.AddName(t.names, fmt.Sprintf("%.40q", name))
	}
}

func (t *namesTally) warn(list *finding.List, code finding.Code, what string) {
	if t.runs > 0 {
		list.Addf(code, "%s: %s (in %s; the first is at %s)",
			what, strings.Join(t.names, ", "), words.Counted(t.runs, "run"), t.first)
	}
}

func (w *warningLog) Warnf(code finding.Code, format string, args ...any) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.countByCode == nil {
		w.countByCode = map[finding.Code]int{}
	}
	if before := len(w.added); w.countByCode[code] < maxWarningsPerCode {
		w.added.Addf(code, format, args...)
		w.countByCode[code] += len(w.added) - before
	}
}

func (w *warningLog) OfferScorers(scorers ...string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, scorer := range scorers {
		if at, known := slices.BinarySearch(w.scorers, scorer); !known {
			w.scorers = slices.Insert(w.scorers, at, scorer)
		}
	}
}

func (w *warningLog) checkScorer(scorer, path string) error {
	switch {
	case scorer == "" || slices.Contains(w.scorers, scorer):
		return nil
	case len(w.scorers) == 0:
		return bad.At(path, 0, "--scorer is %q, but these runs have no named scores", scorer)
	}
	return bad.At(path, 0, "--scorer is %q, but the scorers are %s",
		scorer, strings.Join(w.scorers, ", "))
}

// observe notes what is worth a warning in a stored run.
func (w *warningLog) observe(record *importer.Record, place string, repeated bool) {
	content := &record.Run.Content
	if len(content.Broken) > 0 {
		w.broken.add(place)
		firstFew := strings.Join(content.Broken[:min(len(content.Broken), 3)], "; ")
		w.Warnf(finding.BrokenEvidence, "%s: run %s: %s", place, record.Run.ID, firstFew)
	} else if !content.Recorded() {
		w.empty.add(place)
	}
	if record.Label.Origin == label.Model && record.Label.Passed != label.Unknown {
		w.modelLabelled.add(record.Label.By)
	}
	if repeated {
		w.repeated.add(place)
	}
	if links := record.Attacher.LeftOut; len(links) > 0 {
		w.leftOut.add(links[0])
	}
	w.kept.addNames(place, record.Attacher.Kept)
	w.withheld.addNames(place, record.Attacher.Withheld)
}

// warnings lists the warnings. It sorts those of the sources, which are read concurrently.
func (w *warningLog) warnings(pattern string) finding.List {
	list := slices.Clone(w.added)
	slices.SortFunc(list, func(a, b finding.Finding) int {
		return strings.Compare(a.Code.String()+a.Message, b.Code.String()+b.Message)
	})
	for _, kind := range []struct {
		tally
		code    finding.Code
		message string
	}{
		{w.broken, finding.BrokenEvidence,
			"%s had a part that could not be read, and no judge will grade such a run " +
				"(the first is at %s)"},
		{w.empty, finding.NothingToJudge,
			"%s had no trajectory, so there is nothing to show a judge; any label is kept " +
				"(the first is at %s)"},
		{w.modelLabelled, finding.ModelLabels,
			"%s had a label that is another model's opinion, and not a checked outcome " +
				"(the first is by %q)"},
		{w.repeated, finding.RepeatedRuns,
			"%s repeated an earlier one, and each run is stored once (the first repeat is at %s)"},
		{w.leftOut, finding.LinksLeftOut,
			"%s left links or special files behind, which judges will not see (the first is %s)"},
	} {
		if kind.runs > 0 {
			list.Addf(kind.code, kind.message, words.Counted(kind.runs, "run"), kind.first)
		}
	}
	w.kept.warn(&list, finding.KeptAsWritten,
		"these parts of steps or messages were not understood, so judges see them as written")
	w.withheld.warn(&list, finding.StepKeyDropped,
		"these fields of steps or messages are left out, as they may tell a judge the answer")
	if pattern != "" && !w.filesMatched.Load() {
		list.Addf(finding.NoFiles, "--files %q matches no file of any run", pattern)
	}
	return list
}
