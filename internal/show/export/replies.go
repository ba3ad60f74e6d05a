package export

import (
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/importer/tabular"
)

// Replies gives what a judge said in its verdict i, which is on that row.
type Replies interface {
	Reason(j *table.Judge, row, i int) (string, error)
	Reply(j *table.Judge, row, i int) (string, error)
}

// replyColumns read each text as its row is written, so that few are in memory at once.
func replyColumns(replies Replies) []column {
	if replies == nil {
		return nil
	}
	of := func(name string, read func(*table.Judge, int, int) (string, error)) column {
		return column{name, func(r row) any {
			if r.verdict == none {
				return nil
			}
			text, err := read(r.judge, r.run, r.verdict)
			if err != nil {
				return err
			}
			return orNull(text)
		}}
	}
	return []column{of(tabular.ReasonColumn, replies.Reason), of(tabular.ReplyColumn, replies.Reply)}
}

// passesForReply reports whether a run's own column would be read back as what a judge said.
func passesForReply(t *table.Table, name string, withReplies bool) bool {
	if !tabular.IsReplyColumn(name) {
		return false
	}
	alike := 0
	for other := range t.Columns {
		if tabular.IsReplyColumn(other) {
			alike++
		}
	}
	return withReplies || alike > 1
}
