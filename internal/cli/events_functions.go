package cli

import (
	"bufio"
	"context"
	"errors"
	"io"
	"slices"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/overrule/overrule/internal/workspace"
)

// functionFlag gives the fingerprint of a function that the Python process offers as a judge.
const functionFlag = "events-function"

var errPythonGone = errors.New("the Python process that holds the function has ended")

// pythonFunctions calls a function with the event "call". The answer is a line of JSON on
// standard input, with the call's id. So there is no port that another process could reach.
type pythonFunctions struct {
	offered []string
	emit    func(kind string, value map[string]any)
	// gone is closed at the end of the input.
	gone chan struct{}

	mu      sync.Mutex
	lastID  int
	waiting map[int]chan workspace.FunctionAnswer
}

func (p *pythonFunctions) Offers(fingerprint string) bool {
	return slices.Contains(p.offered, fingerprint)
}

func (p *pythonFunctions) Call(
	ctx context.Context, fingerprint, evidence string,
) (workspace.FunctionAnswer, error) {
	answered := make(chan workspace.FunctionAnswer, 1)
	p.mu.Lock()
	p.lastID++
	id := p.lastID
	p.waiting[id] = answered
	p.mu.Unlock()
	defer p.take(id)

	p.emit("call", map[string]any{
		"id": id, "function": fingerprint, "evidence": jsontext.Value(evidence),
	})
	select {
	case answer := <-answered:
		return answer, nil
	case <-ctx.Done():
		return workspace.FunctionAnswer{}, ctx.Err()
	case <-p.gone:
		return workspace.FunctionAnswer{}, errPythonGone
	}
}

// take returns where a call waits for its answer, once. After a timeout that is nil.
func (p *pythonFunctions) take(id int) chan<- workspace.FunctionAnswer {
	p.mu.Lock()
	defer p.mu.Unlock()
	answered := p.waiting[id]
	delete(p.waiting, id)
	return answered
}

// listen hands out the answers. Any other line, or the end of the input, interrupts the work.
func (p *pythonFunctions) listen(input io.Reader, interrupt context.CancelFunc) {
	defer close(p.gone)
	defer interrupt()
	for lines := bufio.NewReader(input); ; {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			return
		}
		var answer struct {
			ID                       int `json:"id"`
			workspace.FunctionAnswer `json:",embed"`
		}
		if json.Unmarshal(line, &answer, jsontext.AllowInvalidUTF8(true)) != nil {
			interrupt()
		} else if answered := p.take(answer.ID); answered != nil {
			answered <- answer.FunctionAnswer
		}
	}
}
