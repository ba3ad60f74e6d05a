package native

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/overrule/overrule/internal/importer"
	"github.com/overrule/overrule/internal/importer/chat"
	"github.com/overrule/overrule/internal/importer/columns"
	"github.com/overrule/overrule/internal/importer/decoded"
	"github.com/overrule/overrule/internal/importer/scan"
	"github.com/overrule/overrule/internal/importer/tabular"
)

// Mapped is any file of runs whose messages or instruction --col names.
var Mapped = importer.Format{Name: "mapped", Find: findMapped, TakesColumns: true}

func findMapped(t *importer.Tree) []importer.Source {
	hasText := columns.HasText(t.Mapping)
	if t.Mapping[importer.MessagesRole] == nil && t.Mapping[importer.InstructionRole] == nil {
		return nil
	}
	binding := columns.Binding{Split: columns.RecordsWith(hasText)}
	fits := func(name string, shape importer.Shape) bool {
		return len(shape) > 0 && binding.StartsWith(t, name, hasText)
	}
	return t.FileSources(fits, func(r *importer.Reader, name string) error {
		if holdsRuns(name, r.Shape(name)) {
			return readRecords(r, name, binding, nil)
		}
		return ReadLayout(r, name, Layout{Split: binding.Split})
	})
}

// roleKeys are the keys of the format that --col can fill, by role.
var roleKeys = map[string]string{
	"run": "run_id", "task": "task_id", "agent": "agent", "batch": "batch", "source": "source",
	"kind": "kind", "instruction": "instruction", "final_message": "final_message",
	"claimed": "claimed", "verified": "verified", "truth": "gt_success",
	"gt_reward": "gt_reward", "achieved": "achieved", "expected": "expected",
	"system": "system", "gt_criteria": "gt_criteria",
}

// textKeys are those of roleKeys whose text a judge is shown.
var textKeys = []string{"instruction", "system", "final_message"}

// sharedKeys are those that mean the same in any file. Another file's "files" or "expected"
// may mean anything, so there they are only columns.
var sharedKeys = []string{
	"runid", "taskid", "agent", "batch", "model", "source", "instruction", "system",
	"finalmessage", "claimed", "gtsuccess", "gtreward", "gtdetail",
}

// rewrite reads a record as the line that it would be with the format's own keys. Shown is
// the record without its label.
func rewrite(record, shown gjson.Result, b columns.Binding, foreign bool) (*line, error) {
	var members []string
	replaced := map[string]bool{}
	for _, role := range slices.Sorted(maps.Keys(b.Mapping)) {
		key := roleKeys[role]
		if key == "" {
			continue
		}
		replaced[columns.Fold(key)] = true
		value := b.Value(record, role)
		if slices.Contains(textKeys, key) {
			value = b.Value(shown, role)
		}
		if role == string(tabular.Run) && strings.TrimSpace(value.String()) == "" {
			return nil, fmt.Errorf("the run has no id for %s", b.Flag(role))
		}
		isAbsent := value.Type == gjson.Null && role != string(tabular.Claimed)
		if value.Exists() && !isAbsent {
			members = append(members, scan.Quote(key)+":"+asText(role, value))
		}
	}
	if replaced["gtsuccess"] && !replaced["gtreward"] {
		replaced["gtreward"] = true // it graded another label
	}
	for _, role := range []string{
		importer.MessagesRole, importer.InstructionRole, importer.SystemRole,
	} {
		for _, path := range b.Mapping[role] {
			replaced[columns.Fold(path)] = true
		}
	}
	if b.Mapping[importer.MessagesRole] != nil {
		replaced["messages"], replaced["steps"] = true, true
	}
	others := map[string]scan.Text{}
	record.ForEach(func(key, value gjson.Result) bool {
		name := columns.Fold(key.Str)
		switch {
		case replaced[name]:
		case isTurns(name, value):
			members = append(members, key.Raw+":"+columns.Get(shown, key.Str).Raw)
		case !foreign, slices.Contains(sharedKeys, name) && value.Type != gjson.JSON,
			name == "system", name == "gtcriteria":
			members = append(members, key.Raw+":"+value.Raw)
		case isColumn(name, value):
			others[strings.Clone(key.Str)] = scan.Text(columns.Text(value))
		}
		return true
	})
	l, err := parse([]byte("{" + strings.Join(members, ",") + "}"))
	if err != nil {
		return nil, withUsersNames(err, b)
	}
	if foreign {
		l.Columns = others
	}
	return l, l.takeMessages(shown, b)
}

func isTurns(name string, value gjson.Result) bool {
	return (name == "messages" || name == "steps") && value.IsArray()
}

// asText gives the text of a role that is given as messages, such as a prompt.
func asText(role string, value gjson.Result) string {
	if role == importer.SystemRole && chat.LooksLikeMessages(value) {
		var content chat.Content
		for _, message := range chat.MessagesOf(value) {
			content = append(content, message.Content...)
		}
		return scan.Quote(content.Text())
	}
	if role != importer.InstructionRole && role != string(tabular.FinalMessage) ||
		!chat.LooksLikeMessages(scan.Unquoted(value)) {
		return value.Raw
	}
	return scan.Quote(chat.MessagesOf(value).LastText(role == importer.InstructionRole))
}

var secretName = regexp.MustCompile(`apikey|secret|password|authorization|token$`)

// isColumn reports whether a field of another program's file is worth keeping for --by.
// Objects are not, since a configuration may hold a key.
func isColumn(name string, value gjson.Result) bool {
	const longest = 200
	return value.Type != gjson.JSON && len(value.Raw) <= longest && !secretName.MatchString(name)
}

// withUsersNames makes an error that starts with a key of the format name the mapped field.
func withUsersNames(err error, b columns.Binding) error {
	for role, paths := range b.Mapping {
		if cause, found := strings.CutPrefix(err.Error(), roleKeys[role]); found &&
			roleKeys[role] != "" {
			return fmt.Errorf("%s%s", strings.Join(paths, "+"), cause)
		}
	}
	return err
}

// takeMessages reads the lists of --col messages. Of several, the last is the completion.
func (l *line) takeMessages(record gjson.Result, b columns.Binding) error {
	paths := b.Mapping[importer.MessagesRole]
	if paths == nil {
		return nil
	}
	lists := make([]gjson.Result, len(paths))
	for i, path := range paths {
		lists[i] = columns.Get(record, path)
	}
	// A run that only replied may have no list of calls.
	if !slices.ContainsFunc(lists, gjson.Result.Exists) && l.FinalMessage == nil {
		return fmt.Errorf("the run has no field for %s", b.Flag(importer.MessagesRole))
	}
	l.apart = true
	last := lists[len(lists)-1]
	steps := scan.Unquoted(last)
	if len(lists) == 2 && decoded.IsTemplated(lists[0]) && !columns.LooksLikeSteps(steps) {
		rollout := decoded.Rollout(lists[0], last) // as a trainer's is read when it is served
		l.prompt, l.Messages = rollout.Prompt, rollout.Messages
		return nil
	}
	for _, list := range lists[:len(lists)-1] {
		l.prompt = append(l.prompt, chat.MessagesOf(list).WithRole("user").WithTagsRead()...)
	}
	if columns.LooksLikeSteps(steps) || len(lists) == 1 && areActions(steps) {
		if err := scan.Unmarshal([]byte(steps.Raw), &l.Steps, handWritten); err != nil {
			return fmt.Errorf("%s.%w", paths[len(paths)-1], err)
		}
		return nil
	}
	l.Messages = chat.MessagesOf(last).WithRole("assistant").WithTagsRead()
	return nil
}

// areActions reports whether a list holds only bare texts, which in steps are actions.
func areActions(list gjson.Result) bool {
	return list.IsArray() && !slices.ContainsFunc(list.Array(), func(element gjson.Result) bool {
		return element.Type != gjson.String || chat.LooksLikeMessages(scan.Unquoted(element))
	})
}

// truthField is the user's name for the label.
func truthField(b columns.Binding) string {
	return cmp.Or(strings.Join(b.Mapping[string(tabular.Truth)], "+"), "gt_success")
}
