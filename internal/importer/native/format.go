package native

import (
	"path"
	"strings"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/importer"
	"github.com/overrule/overrule/internal/importer/chat"
	"github.com/overrule/overrule/internal/importer/scan"
)

// Format is Overrule's own.
var Format = importer.Format{Name: "overrule", Find: func(t *importer.Tree) []importer.Source { return t.Files(holdsRuns, readRuns) }}

// Chat is bare conversations: objects with messages, or one conversation a file.
var Chat = importer.Format{Name: "chat", Find: func(t *importer.Tree) []importer.Source {
	single := map[string]bool{}
	for _, name := range t.Free() {
		single[name] = t.Shape(name).Has("role", "content")
	}
	return t.Files(
		func(name string, shape importer.Shape) bool { return single[name] || shape.Lists("messages") },
		func(r *importer.Reading, name string) error {
			if single[name] {
				return readConversation(r, name)
			}
			return readRuns(r, name)
		})
}}

// holdsRuns leaves a table of verdicts to its own reader, even if it has a column of instructions.
func holdsRuns(_ string, shape importer.Shape) bool {
	identified := shape.Has("run_id") || shape.Has("runid")
	if shape.Lists("steps") || shape.Lists("messages") {
		return identified || shape.Has("instruction")
	}
	for key := range shape {
		if key == "verdict" || judgeColumn(key) || key == "score" && shape.Has("judge") {
			return false
		}
	}
	return identified && shape.Has("instruction")
}

func judgeColumn(key string) bool {
	return strings.HasSuffix(key, "_verdict") || strings.HasSuffix(key, "_score")
}

func readRuns(r *importer.Reading, name string) error {
	return r.Records(name, r.Each(func(value []byte) (importer.Record, error) {
		l, err := parse(value)
		if err != nil {
			return importer.Record{}, err
		}
		for key := range l.Unknown {
			if judgeColumn(key) {
				r.Warnf("verdicts_in_runs", "%s holds runs, so %s is kept only as a column; to load it as a judge's verdicts, import the file again with --from table", r.Show(name), key)
			}
		}
		for i := range l.Steps {
			for key := range l.Steps[i].Unknown {
				r.Warnf("step_key_dropped", "the key %.40q in steps is not kept, since a judge may not be meant to see it", key)
			}
		}
		return l.record(r, name)
	}))
}

func readConversation(r *importer.Reading, name string) error {
	var l line
	err := r.Records(name, func(number int, value []byte) error {
		var message chat.Message
		if err := scan.Unmarshal(value, &message); err != nil {
			return bad.At(r.Show(name), number, "%w", err)
		}
		l.Messages = append(l.Messages, message)
		return nil
	})
	if err != nil {
		return err
	}
	record, err := l.record(r, name)
	if err != nil {
		return err
	}
	return r.Emit(record)
}

func (l *line) record(r *importer.Reading, name string) (record importer.Record, err error) {
	record.Dir = path.Dir(name)
	record.Attached = r.Attach(record.Dir)
	record.Attached.Strict = true
	record.Run, record.Label, err = l.decode(record.Attached)
	return record, err
}
