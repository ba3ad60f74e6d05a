package columns

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/importer"
	"github.com/overrule/overrule/internal/importer/scan"
	"github.com/overrule/overrule/internal/importer/tabular"
)

// Binding is the roles of --col that one file has fields for. The others may be meant for
// another file of the same import.
type Binding struct {
	importer.Mapping
	// Split, if set, gives the records in one of the file's values.
	Split func(value gjson.Result) []gjson.Result
}

var errEnough = errors.New("enough was read")

// Bind reads a file until it has met every path of the tree's mapping.
func Bind(t *importer.Tree, name string, b Binding) (Binding, error) {
	b.Mapping = importer.Mapping{}
	absent := map[string]bool{}
	for _, path := range slices.Concat(slices.Collect(maps.Values(t.Mapping))...) {
		absent[path] = true
	}
	if len(absent) == 0 {
		return b, nil
	}
	// Whoever reads the runs reports the errors.
	_ = b.Each(t, name, func(_ int, record gjson.Result, _ error) error {
		isThere := func(path string, _ bool) bool { return Get(record, path).Exists() }
		maps.DeleteFunc(absent, isThere)
		if len(absent) == 0 {
			return errEnough
		}
		return nil
	})
	for _, role := range slices.Sorted(maps.Keys(t.Mapping)) {
		paths := t.Mapping[role]
		at := slices.IndexFunc(paths, func(path string) bool { return absent[path] })
		switch {
		case at < 0:
			b.Mapping[role] = paths
		case slices.ContainsFunc(paths, func(path string) bool { return !absent[path] }):
			return b, bad.At(t.DisplayPath(name), 0, "there is no field %q for %s; %s",
				paths[at], t.Mapping.Flag(role), ListFields(t, name))
		}
	}
	if role := b.roleShowingLabel(); role != "" {
		return b, bad.At(t.DisplayPath(name), 0,
			"%s would show a judge the label: name another field", b.Flag(role))
	}
	return b, nil
}

// shownRoles are those whose text a judge is shown.
var shownRoles = []string{
	importer.InstructionRole, importer.MessagesRole, importer.SystemRole,
	string(tabular.FinalMessage),
}

// roleShowingLabel finds a shown role whose field is itself a label's.
func (b Binding) roleShowingLabel() string {
	labels := append(b.labelPaths(), "gt_success", "gt_reward", "gt_detail", "gt_criteria")
	for _, role := range shownRoles {
		for _, path := range b.Mapping[role] {
			if slices.Contains(labels, path) {
				return role
			}
		}
	}
	return ""
}

func (b Binding) labelPaths() []string {
	return slices.Concat(b.Mapping[string(tabular.Truth)], b.Mapping[string(tabular.CriteriaLabels)])
}

// Each visits a file's records. One that is not valid JSON comes with its fault.
func (b Binding) Each(
	t *importer.Tree, name string, visit func(line int, record gjson.Result, fault error) error,
) error {
	return t.EachValue(name, func(line int, data []byte) error {
		value, err := Parse(data)
		if err == nil && !value.IsObject() {
			err = errors.New("a run is an object, and this is not one")
		}
		if err != nil {
			return visit(line, gjson.Result{}, err)
		}
		records := []gjson.Result{value}
		if b.Split != nil {
			records = b.Split(value)
		}
		for _, record := range records {
			if err := visit(line, record, nil); err != nil {
				return err
			}
		}
		return nil
	})
}

// RecordsWith returns a Split for files whose records may lie in one object: in a list
// under one of its keys, each under its own id, or column by column. A record is what fits.
func RecordsWith(fits func(record gjson.Result) bool) func(gjson.Result) []gjson.Result {
	return func(value gjson.Result) (records []gjson.Result) {
		if rows := transposed(value); slices.ContainsFunc(rows, fits) {
			return rows
		}
		if fits(value) {
			return []gjson.Result{value}
		}
		var keyed []gjson.Result
		value.ForEach(func(key, member gjson.Result) bool {
			if member.IsArray() && slices.ContainsFunc(member.Array(), fits) {
				records = append(records, member.Array()...)
			} else if member.IsObject() && fits(member) {
				keyed = append(keyed, withID(member, key))
			}
			return true
		})
		switch {
		case len(records) > 0:
			return records
		case len(keyed) > 1:
			return keyed
		}
		return []gjson.Result{value}
	}
}

func withID(record, id gjson.Result) gjson.Result {
	if Get(record, "id").Exists() {
		return record
	}
	return gjson.Parse(`{"id":` + id.Raw + "," + record.Raw[1:])
}

// HasText reports whether a record has the messages or the instruction of a mapping.
func HasText(m importer.Mapping) func(record gjson.Result) bool {
	paths := slices.Concat(m[importer.MessagesRole], m[importer.InstructionRole])
	return func(record gjson.Result) bool {
		return record.IsObject() &&
			slices.ContainsFunc(paths, func(path string) bool { return Get(record, path).Exists() })
	}
}

var plusEscaper = strings.NewReplacer(`\`, `\\`, "+", `\+`)

// Value is a role's value in a record. Several fields are joined as in a table, so that
// the table's rows find these runs.
func (b Binding) Value(record gjson.Result, role string) gjson.Result {
	paths := b.Mapping[role]
	if len(paths) == 1 {
		return Get(record, paths[0])
	}
	var parts []string
	for _, path := range paths {
		parts = append(parts, plusEscaper.Replace(strings.TrimSpace(Text(Get(record, path)))))
	}
	if strings.Join(parts, "") == "" {
		return gjson.Result{}
	}
	return gjson.Parse(scan.Quote(strings.Join(parts, "+")))
}

// WithoutLabel takes the labels out of a record, since they may lie within a field that a judge
// is shown.
func (b Binding) WithoutLabel(record gjson.Result) gjson.Result {
	for _, path := range b.labelPaths() {
		if strings.Contains(path, ".") {
			record = withNull(record, path)
		}
	}
	return record
}

// StartsWith reports whether one of a file's first records fits.
func (b Binding) StartsWith(t *importer.Tree, name string, fits func(gjson.Result) bool) bool {
	found, records := false, 0
	_ = b.Each(t, name, func(_ int, record gjson.Result, _ error) error { // as in Bind
		found, records = fits(record), records+1
		if found || records == fewRecords {
			return errEnough
		}
		return nil
	})
	return found
}
