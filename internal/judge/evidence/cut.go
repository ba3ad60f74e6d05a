package evidence

import (
	"fmt"
	"slices"
	"sort"
	"unicode/utf8"
)

// Cut records what was left out to keep within the budget.
type Cut struct {
	Bytes       int `json:"bytes"`
	Steps       int `json:"steps"`
	Screenshots int `json:"screenshots"`
}

// Any reports whether anything was left out.
func (c Cut) Any() bool { return c != Cut{} }

const (
	// minTextBytes is the length to which texts are shortened before whole steps are dropped.
	minTextBytes = 400
	// headingBytes is allowed for the heading above each of a step's texts.
	headingBytes = 32
	cutMark      = "\n[... %d bytes cut ...]\n"
)

// cutText shortens the longest texts first, and drops steps from the middle only
// when that is not enough. The instruction and the final message have a share of
// their own, since no verdict is sound without them.
func (e *Evidence) cutText(budget int) {
	steps := sizeOf(e.Steps, budget+1)
	if len(e.Instruction)+steps+len(e.FinalMessage) <= budget {
		return
	}
	e.shorten(&e.Instruction, max(budget/3, budget-steps-len(e.FinalMessage)))
	e.shorten(&e.FinalMessage, max(budget/8, budget-steps-len(e.Instruction)))
	room := budget - len(e.Instruction) - len(e.FinalMessage)
	e.dropSteps(room)
	limit := sort.Search(room, func(limit int) bool { return sizeOf(e.Steps, limit+1) > room })
	for i := range e.Steps {
		for _, text := range e.Steps[i].texts() {
			e.shorten(text, limit)
		}
	}
}

// sizeOf is the room that steps take when no text is longer than limit.
func sizeOf(steps []Step, limit int) int {
	size := 0
	for i := range steps {
		for _, text := range steps[i].texts() {
			if *text != "" {
				size += headingBytes + min(len(*text), limit)
			}
		}
	}
	return size
}

// dropSteps keeps the first step, the last, and as many next to them as fit.
func (e *Evidence) dropSteps(room int) {
	total := len(e.Steps)
	if total <= 2 {
		return
	}
	keep := 2 + sort.Search(total-2, func(more int) bool {
		head, tail := split(3 + more)
		first, last := e.Steps[:head], e.Steps[total-tail:]
		return sizeOf(first, minTextBytes)+sizeOf(last, minTextBytes) > room
	})
	head, tail := split(keep)
	for i := head; i < total-tail; i++ {
		e.Cut.Steps++
		e.Cut.Screenshots += len(e.Steps[i].Screenshots)
		for _, text := range e.Steps[i].texts() {
			e.Cut.Bytes += len(*text)
		}
	}
	e.Steps = slices.Delete(e.Steps, head, total-tail)
}

// split shares n things between the start and the end. The end gets more,
// since that is where a run succeeds or fails.
func split(n int) (head, tail int) {
	head = (n + 1) / 3
	return head, n - head
}

// shorten cuts the middle out of a text, so that with the mark it fits limit.
func (e *Evidence) shorten(text *string, limit int) {
	whole := *text
	mark := len(fmt.Sprintf(cutMark, len(whole)))
	if len(whole) <= max(limit, mark) {
		return
	}
	head, tail := split(max(limit-mark, 0))
	from := len(whole) - tail
	for head > 0 && !utf8.RuneStart(whole[head]) {
		head--
	}
	for from < len(whole) && !utf8.RuneStart(whole[from]) {
		from++
	}
	e.Cut.Bytes += from - head
	*text = whole[:head] + fmt.Sprintf(cutMark, from-head) + whole[from:]
}

func (e *Evidence) cutScreenshots(budget int) {
	total := e.Screenshots()
	if total <= budget {
		return
	}
	head, tail := split(budget)
	seen := 0
	for i := range e.Steps {
		step := &e.Steps[i]
		var kept []Screenshot
		for _, screenshot := range step.Screenshots {
			if seen < head || seen >= total-tail {
				kept = append(kept, screenshot)
			}
			seen++
		}
		step.ScreenshotsCut = len(step.Screenshots) - len(kept)
		step.Screenshots = kept
	}
	e.Cut.Screenshots += total - budget
}
