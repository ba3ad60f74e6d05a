package reward

import (
	"fmt"
	"hash/crc32"
	"sync"
)

// longestStreak is how many runs in a row may get no reward before that counts as fatal.
const longestStreak = 100

// streak notices a judge that gives no verdicts, although no one failure says that it never will.
type streak struct {
	mu sync.Mutex
	// missing holds a hash of each run in the streak, so that one that is sent again counts once.
	missing  map[uint32]bool
	underWay int
}

func (s *streak) begin() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.underWay++
}

// end counts an answer, and makes it fatal if the streak is too long. The runs under way lengthen
// the limit, since those that a judge declines are answered before those that it works on.
func (s *streak) end(run []byte, a *Answer, abandoned bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.underWay--
	switch {
	case a.DecidedBy == byJudge:
		s.missing = nil
	case a.Reward == nil && !abandoned:
		if s.missing == nil {
			s.missing = map[uint32]bool{}
		}
		limit := longestStreak + s.underWay
		if len(s.missing) < limit {
			s.missing[crc32.ChecksumIEEE(run)] = true
		}
		if a.Fatal == "" && len(s.missing) >= limit {
			a.Fatal = fmt.Sprintf("at least %d runs in a row got no reward; the last: %s",
				len(s.missing), a.why())
		}
	}
}

// why gives the cause of a missing reward, with its reason.
func (a *Answer) why() string {
	if a.Reason == "" {
		return string(*a.Cause)
	}
	return string(*a.Cause) + ": " + a.Reason
}
