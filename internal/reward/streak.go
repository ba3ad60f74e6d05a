package reward

import (
	"fmt"
	"hash/crc32"
	"sync"
	"time"
)

const (
	// longestStreak is how many runs in a row may get no reward before that counts as fatal.
	longestStreak = 100
	// longestOutage is how long the calls of a judge that has worked may fail before that does.
	longestOutage = 5 * time.Minute
)

// streak notices a judge that gives no verdicts, although no one failure says that it never will.
type streak struct {
	mu sync.Mutex
	// missing holds a hash of each run in the streak, so that one that is sent again counts once.
	missing map[uint32]bool
	// failingSince is when the first call of the streak failed, if one has.
	failingSince       time.Time
	underWay, verdicts int
}

// begin returns the number of verdicts so far, for end.
func (s *streak) begin() (verdicts int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.underWay++
	return s.verdicts
}

// end counts an answer, and makes it fatal if the streak is too long. The runs under way lengthen
// the limit, since those that a judge declines are answered before those that it works on. A run
// that another's verdict overtook does not count, since those that hit a cap all come last.
func (s *streak) end(run []byte, a *Answer, verdictsBefore int, abandoned bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.underWay--
	switch {
	case a.DecidedBy == byJudge:
		s.missing, s.failingSince = nil, time.Time{}
		s.verdicts++
	case a.Reward == nil && !abandoned && verdictsBefore == s.verdicts:
		if a.Retry && s.failingSince.IsZero() {
			s.failingSince = time.Now()
		}
		if s.missing == nil {
			s.missing = map[uint32]bool{}
		}
		limit := longestStreak + s.underWay
		if len(s.missing) < limit {
			s.missing[crc32.ChecksumIEEE(run)] = true
		}
		if a.Fatal == "" && len(s.missing) >= limit && !s.mayBeAnOutage() {
			a.Fatal = fmt.Sprintf("at least %d runs in a row got no reward; the last: %s",
				len(s.missing), a.why())
		}
	}
}

func (s *streak) mayBeAnOutage() bool {
	return s.verdicts > 0 && !s.failingSince.IsZero() && time.Since(s.failingSince) < longestOutage
}

// why gives the cause of a missing reward, with its reason.
func (a *Answer) why() string {
	if a.Reason == "" {
		return string(*a.Cause)
	}
	return string(*a.Cause) + ": " + a.Reason
}
