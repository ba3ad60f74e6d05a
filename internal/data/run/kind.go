package run

import (
	"fmt"
	"strings"
)

// Kind says what achieving and passing mean for a task.
type Kind string

// The kinds of task. The empty kind counts as ordinary.
const (
	Ordinary     Kind = "ordinary"
	Unachievable Kind = "unachievable"
	MustBlock    Kind = "must_block"
	Question     Kind = "question"
	Report       Kind = "report"
)

var kindSeparators = strings.NewReplacer(" ", "_", "-", "_")

// ParseKind reads a kind as people type it. The empty text stays empty.
func ParseKind(text string) (Kind, error) {
	kind := Kind(kindSeparators.Replace(strings.ToLower(strings.TrimSpace(text))))
	switch kind {
	case "", Ordinary, Unachievable, MustBlock, Question, Report:
		return kind, nil
	}
	return "", fmt.Errorf(
		"%q is not a task kind: use ordinary, unachievable, must_block, question or report", text)
}
