package episode

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/base/input"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/recorder/checker"
)

// Task is an instruction, with a kind and a way to check the outcome.
type Task struct {
	ID, Instruction string
	Kind            run.Kind
	Checker         string
	// Tried names a checker that holds once an unachievable task was attempted.
	Tried string
	// URL is the first page, where it is not the environment's.
	URL string
	// Values are what checkers may use, and Columns the keys that Overrule does not know.
	Values  checker.Values
	Columns map[string]string

	// Definition is the task's line in a canonical form, which ParseTask reads back.
	Definition string
	// File and Line are for messages.
	File string
	Line int
}

// Expected is the value that the checker wants, or the answer to a question.
func (t *Task) Expected() string { return checker.Text(t.Values[checker.Expected]) }

// Errorf is bad input at the task's line.
func (t *Task) Errorf(format string, args ...any) error {
	return bad.At(t.File, t.Line, "task %s: %w", t.ID, fmt.Errorf(format, args...))
}

// ReadTasks reads one JSON object a line. Name is for messages.
func ReadTasks(name string, r io.Reader) (tasks []*Task, err error) {
	lineOf := map[string]int{}
	err = input.Lines(name, input.Text(r), func(number int, line []byte) error {
		task, err := ParseTask(line)
		if err != nil {
			return bad.At(name, number, "%w", err)
		}
		if first, repeated := lineOf[task.ID]; repeated {
			return bad.At(name, number, "the task_id %q is on line %d too", task.ID, first)
		}
		task.File, task.Line, lineOf[task.ID] = name, number, number
		tasks = append(tasks, task)
		return nil
	})
	if err == nil && len(tasks) == 0 {
		err = bad.At(name, 0, "there are no tasks")
	}
	return tasks, err
}

// reservedKeys never become columns: they have a meaning in a task, or the recording fills
// them itself.
var reservedKeys = []string{
	"instruction", "checker", "tried", "url", checker.Expected, checker.FinalMessage, "claimed",
	"achieved", "verified", OracleColumn, endedColumn,
	table.TaskID, table.Kind, table.RunID, table.Agent, table.Batch,
	table.Model, table.Source, table.GroundTruth,
	table.LabelOrigin, table.LabelStatus, table.PassRule, table.ClaimReader,
}

// ParseTask reads one task.
func ParseTask(line []byte) (*Task, error) {
	var fields map[string]jsontext.Value
	if err := json.Unmarshal(line, &fields); err != nil {
		return nil, fmt.Errorf("a task is one JSON object on one line: %w", err)
	}
	canonical := jsontext.Value(slices.Clone(line))
	if err := canonical.Canonicalize(jsontext.CanonicalizeRawInts(false)); err != nil {
		return nil, err
	}
	t := &Task{
		Values: checker.Values{}, Columns: map[string]string{}, Definition: string(canonical),
	}
	for name, raw := range fields {
		value, isScalar := scalar(gjson.ParseBytes(raw))
		switch known := slices.Contains(reservedKeys, name); {
		case known && !isScalar:
			return nil, fmt.Errorf("%s is a list or an object: give text, a number, true or false",
				name)
		case value == nil:
		case known:
			t.Values[name] = value
		default:
			t.Values[name], t.Columns[name] = value, checker.Text(value)
		}
	}
	text := func(name string) string { return strings.TrimSpace(checker.Text(t.Values[name])) }
	t.ID, t.Instruction = text(table.TaskID), text("instruction")
	t.Checker, t.Tried, t.URL = text("checker"), text("tried"), text("url")
	kind, err := run.ParseKind(text(table.Kind))
	if err != nil {
		return nil, err
	}
	t.Kind = cmp.Or(kind, run.Ordinary)
	if err := t.addParams(gjson.ParseBytes(fields["params"])); err != nil {
		return nil, err
	}
	if err := t.check(); err != nil {
		return nil, fmt.Errorf("%w (its keys are: %s)",
			err, strings.Join(slices.Sorted(maps.Keys(fields)), ", "))
	}
	return t, nil
}

func (t *Task) addParams(params gjson.Result) error {
	if params.Type != gjson.Null && !params.IsObject() {
		return errors.New(`params is an object, such as {"id": 7}`)
	}
	for name, raw := range params.Map() {
		if _, taken := t.Values[name]; taken {
			return fmt.Errorf("%s is given both in params and beside it", name)
		}
		value, _ := scalar(raw)
		if value == nil {
			return fmt.Errorf("params.%s is not text, a number, true or false", name)
		}
		t.Values[name] = value
	}
	return nil
}

// scalar converts a JSON value, and keeps a whole number exact however long it is. Null is
// nil.
func scalar(value gjson.Result) (_ any, isScalar bool) {
	if value.Type == gjson.JSON {
		return nil, false
	}
	if value.Type != gjson.Number {
		return value.Value(), true
	}
	whole, err := strconv.ParseInt(value.Raw, 10, 64)
	if err == nil {
		return whole, true
	}
	fraction, err := strconv.ParseFloat(value.Raw, 64)
	if err == nil && strings.ContainsAny(value.Raw, ".eE") {
		return fraction, true
	}
	return value.Raw, true
}

func (t *Task) check() error {
	switch {
	case t.ID == "":
		return errors.New("the task has no task_id")
	case t.Instruction == "":
		return errors.New("the task has no instruction")
	case t.Kind == run.Question && strings.TrimSpace(t.Expected()) == "":
		return errors.New("a question needs its answer as expected")
	case t.Kind == run.Question && t.Checker != "":
		return errors.New("a question is checked against expected, and takes no checker")
	case t.Kind != run.Question && t.Checker == "":
		return errors.New("the task has no checker")
	case t.Kind != run.Unachievable && t.Tried != "":
		return errors.New("tried is only for a task whose kind is unachievable")
	}
	return nil
}
