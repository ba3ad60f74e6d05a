package checker

import (
	"context"
	"fmt"
	"maps"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/overrule/overrule/internal/base/process"
)

// runCommand takes the outcome from the last line printed. It cannot use the exit status,
// because a script that crashes also exits with 1.
func (c *Checker) runCommand(ctx context.Context, subject Subject) (Outcome, error) {
	values := maps.Clone(subject.Values)
	if subject.URL != nil {
		values["url"] = subject.URL.String()
	}
	stdin, err := json.Marshal(values, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return Outcome{}, err
	}
	texts := make(map[string]string, len(values))
	for name, value := range values {
		texts[name] = Text(value)
	}
	args := process.Fill(c.Command, texts)
	printed, err := process.Run(ctx, process.Command{Args: args, Dir: c.Dir, Stdin: string(stdin)})
	if err != nil {
		return Outcome{}, fmt.Errorf(
			"%w (a checker prints pass or fail, and exits with 0 for both)", err)
	}
	last := strings.TrimSpace(printed[strings.LastIndexByte(printed, '\n')+1:])
	// A bare 0 could be a count or an exit status, which mean opposite things.
	holds, known := parseBool(last)
	if !known || parseNumber(last) != nil {
		return Outcome{}, fmt.Errorf("its last line is %.200q: print pass or fail", last)
	}
	return Outcome{Holds: holds, Detail: printed}, nil
}
