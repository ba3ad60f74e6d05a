package web

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/overrule/overrule/internal/audit"
	"github.com/overrule/overrule/internal/audit/result"
	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/report"
	"github.com/overrule/overrule/internal/study"
	"github.com/overrule/overrule/internal/workspace"
	"github.com/overrule/overrule/internal/workspace/history"
)

// snapshot is the study as it was measured at one moment. It never changes.
type snapshot struct {
	*workspace.Summary
	finder *measure.Finder
	names  report.PageNames
	// These are read when they are first needed.
	queue  func() (*result.Queue, error)
	words  func() (study.Words, error)
	errors func(judge, split string) (*measure.JudgeErrors, error)

	version version
	// took is how long the measuring took.
	took time.Duration
}

// version stands for all that a snapshot is made from.
type version struct {
	// viewer tells this viewer from an earlier one at its address, since each counts
	// the changes to the records from its own start.
	viewer  string
	records int64
	files   string
	// rulings counts those made through this viewer.
	rulings int
}

func (v version) String() string { return fmt.Sprint(v.viewer, "/", v.records, "/", v.files) }

// row finds a run by its number in the study.
func (s *snapshot) row(id int64) (int, bool) { return slices.BinarySearch(s.Table.Stored, id) }

// judges lists the table's judges in the order of the overview.
func (s *snapshot) judges() (judges []*table.Judge) {
	for _, score := range s.Score.Judges {
		judges = append(judges, s.Table.Judge(score.Name))
	}
	return judges
}

// mostSnapshots bounds the memory that looking at one set after another takes.
const mostSnapshots = 4

// snapshots keeps the study measured until it changes.
type snapshots struct {
	Options
	study   *study.Study
	watcher *study.Watcher
	viewer  string
	loading sync.Mutex

	mu      sync.Mutex
	kept    map[scope]*snapshot
	rulings int
}

// lookup gives the last snapshot of a scope, if any, and the study's present version.
func (s *snapshots) lookup(ctx context.Context, sc scope) (last *snapshot, now version, err error) {
	s.mu.Lock()
	last, now.viewer, now.rulings = s.kept[sc], s.viewer, s.rulings
	s.mu.Unlock()
	for _, name := range []string{config.FileName, history.FileName} {
		if info, err := os.Stat(filepath.Join(s.study.Dir, name)); err == nil {
			now.files += fmt.Sprint(info.ModTime().UnixNano(), "/", info.Size(), "/")
		}
	}
	now.files += s.Workspace.Declarations(ctx)
	now.records, err = s.watcher.Version(ctx)
	return last, now, err
}

// cacheKey makes scopes that choose the same runs share a snapshot.
func (s *snapshots) cacheKey(sc scope) scope {
	if sc.Whole {
		return scope{Whole: s.narrowed()}
	}
	return sc
}

// recent is like fresh, but for one case. While a judge runs, the study changes all
// the time; if it is slow to measure, a page shows the last snapshot at once,
// and catches up when its script asks for the status.
func (s *snapshots) recent(ctx context.Context, sc scope) (*snapshot, error) {
	const slow = 150 * time.Millisecond
	last, now, err := s.lookup(ctx, s.cacheKey(sc))
	if err != nil || last != nil && last.version == now {
		return last, err
	}
	if last != nil && last.took > slow && last.version.rulings == now.rulings {
		if inFlight, err := s.study.InFlight(ctx); err != nil || inFlight > 0 {
			return last, err
		}
	}
	return s.fresh(ctx, sc)
}

// fresh is the study as it is now.
func (s *snapshots) fresh(ctx context.Context, sc scope) (*snapshot, error) {
	sc = s.cacheKey(sc)
	s.loading.Lock()
	defer s.loading.Unlock()
	last, now, err := s.lookup(ctx, sc)
	if err != nil || last != nil && last.version == now {
		return last, err
	}
	// The next request wants the result too, even if this one is given up.
	ctx = context.WithoutCancel(ctx)
	started := time.Now()
	summary, err := s.summarise(ctx, sc)
	if err != nil {
		return nil, err
	}
	t := summary.Table
	made := &snapshot{
		Summary: summary, finder: measure.NewFinder(t),
		names: report.PageNamesOf(summary.Score), version: now, took: time.Since(started),
	}
	made.queue = sync.OnceValues(func() (*result.Queue, error) {
		options := audit.QueueOptions{Sample: audit.DefaultSample, Seed: s.Seed}
		return audit.Queue(ctx, s.study, t, options)
	})
	made.words = sync.OnceValues(func() (study.Words, error) { return s.study.Words(ctx) })
	made.errors = errorsOf(ctx, s.Workspace, t)
	s.mu.Lock()
	defer s.mu.Unlock()
	if last == nil && len(s.kept) == mostSnapshots {
		clear(s.kept)
	}
	s.kept[sc] = made
	return made, nil
}

// summarise measures a scope. A hard set holds no runs until an audit has kept some,
// so until then choosing it shows its candidates.
func (s *snapshots) summarise(ctx context.Context, sc scope) (*workspace.Summary, error) {
	summary, err := s.Workspace.Summarise(ctx, s.within(sc))
	if !bad.Is(err) || sc.Set == "" {
		return summary, err
	}
	if _, notHard := audit.HardSet(ctx, s.study, sc.Set); notHard != nil {
		return nil, err
	}
	return s.Workspace.Summarise(ctx, s.within(scope{Set: audit.WithAllCandidates(sc.Set)}))
}

// ruled makes every later page show a ruling that has just been stored.
func (s *snapshots) ruled() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.rulings++
}
