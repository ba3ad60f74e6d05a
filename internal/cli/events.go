package cli

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/overrule/overrule/internal/show/document"
	"github.com/overrule/overrule/internal/workspace"
)

// With --events, the program is run by the Python package. All that it would tell a person goes
// to standard error as lines of JSON, each with its kind under "event". The flag is hidden and
// not promised, since the package is released together with the program.
const eventsFlag = "events"

// progressEventEvery spaces the events of a progress bar.
const progressEventEvery = 100 * time.Millisecond

// emit writes one event, whose further keys are the fields of value.
func (a *app) emit(kind string, value map[string]any) {
	value["event"] = kind
	line, err := json.Marshal(value, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		line = fmt.Appendf(nil, "the event %s cannot be written: %v", kind, err)
	}
	a.errMu.Lock()
	defer a.errMu.Unlock()
	_, _ = a.Err.Write(append(line, '\n'))
}

// emitLine is Notef for events.
func (a *app) emitLine(line string) {
	if message, isWarning := strings.CutPrefix(line, "warning: "); isWarning {
		a.emit("warning", map[string]any{"message": message})
	} else {
		a.emit("note", map[string]any{"message": line})
	}
}

// emitResult gives every form of a result at once, so that no command is run for a second one.
func (a *app) emitResult(doc *document.Document) error {
	if doc.Value == nil { // a sheet to fill in has no other form
		doc.Value = struct{}{}
	}
	sheet := doc.Flat()
	result := map[string]any{"columns": sheet.Header, "rows": sheet.Rows}
	for _, form := range []struct {
		key    string
		doc    *document.Document
		format document.Format
	}{
		{"json", doc, document.JSON}, {"html", doc, document.HTML},
		{"text", doc.Brief(), document.Text}, {"details", doc, document.Text},
	} {
		var written strings.Builder
		if err := form.doc.Write(&written, form.format); err != nil {
			return err
		}
		result[form.key] = written.String()
	}
	a.emit("result", result)
	return nil
}

// emitProgress is Progress for events.
func (a *app) emitProgress(doing string, total int) (set func(done int), stop func()) {
	var last time.Time
	set = func(done int) {
		if done == total || time.Since(last) >= progressEventEvery {
			last = time.Now()
			a.emit("progress", map[string]any{"doing": doing, "done": done, "total": total})
		}
	}
	set(0)
	return set, func() { a.emit("progress_end", map[string]any{}) }
}

// listenToPython gives standard input over to the caller's answers and interrupts. Unlike a
// signal, that works alike on every system, and happens by itself when the caller dies.
func (a *app) listenToPython(interrupt context.CancelFunc) {
	// Writing to a caller that has died must not end the calls that are already paid for.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	functions := &pythonFunctions{
		offered: a.functions, emit: a.emit,
		gone: make(chan struct{}), waiting: map[int]chan workspace.FunctionAnswer{},
	}
	go functions.listen(a.In, interrupt)
	a.In, a.ws.Functions = strings.NewReader(""), functions
}
