package config

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/overrule/overrule/internal/testutil/generated"
	"github.com/overrule/overrule/internal/testutil/must"
)

func TestGeneratedPageOfKeys(t *testing.T) {
	text, err := os.ReadFile(schemaPath)
	must.Succeed(t, err)
	p := keysPage{t, gjson.ParseBytes(text)}
	regions := map[string]string{
		"sections":    p.table(p.rows("", p.schema, false)),
		"environment": p.table(p.rows("", p.schema.Get("properties.environment"), true)),
		"agents":      p.table(p.rows("", p.schema.Get("$defs.agent"), true)),
		"checkers":    p.table(p.rows("", p.schema.Get("$defs.checker"), true)),
	}
	// A judge's key is listed under the first kind that takes it.
	unlisted := p.rows("", p.schema.Get("$defs.judge"), true)
	for _, k := range append([]kind{{name: "every judge", keys: commonKeys}}, kinds...) {
		var listed []keyRow
		unlisted = slices.DeleteFunc(unlisted, func(row keyRow) bool {
			key, _, _ := strings.Cut(row.path, ".")
			if slices.Contains(k.keys, key) {
				listed = append(listed, row)
			}
			return slices.Contains(k.keys, key)
		})
		regions[k.name] = p.table(listed)
	}
	for _, row := range unlisted {
		t.Errorf("no kind of judge takes %s", row.path)
	}
	generated.Page(t, "../../../docs/reference/configuration.md", regions)
}

type keysPage struct {
	t      *testing.T
	schema gjson.Result
}

type keyRow struct {
	path string
	node gjson.Result
}

// get reads a keyword of a node, or else of the definition that the node refers to.
func (p keysPage) get(node gjson.Result, keyword string) gjson.Result {
	if name, refers := strings.CutPrefix(node.Get("$ref").Str, "#/$defs/"); refers && !node.Get(keyword).Exists() {
		node = p.schema.Get("$defs." + name)
	}
	return node.Get(keyword)
}

// rows lists an object's keys in the schema's order and, if deep, the keys within them.
func (p keysPage) rows(prefix string, object gjson.Result, deep bool) (rows []keyRow) {
	p.get(object, "properties").ForEach(func(key, node gjson.Result) bool {
		rows = append(rows, keyRow{prefix + key.Str, node})
		if deep {
			rows = append(rows, p.rows(prefix+key.Str+".", node, true)...)
			rows = append(rows, p.rows(prefix+key.Str+".NAME.", node.Get("additionalProperties"), true)...)
		}
		return true
	})
	return rows
}

func (p keysPage) table(rows []keyRow) string {
	cells := [][]string{{"Key", "Type", "Default", "Meaning"}}
	for _, row := range rows {
		key, byDefault, meaning := generated.Code(row.path), "", p.get(row.node, "description").Str
		if meaning == "" {
			p.t.Errorf("the schema does not describe %s", row.path)
		}
		if row.node.Get("x-identity").Bool() {
			key += " †"
		}
		if value := row.node.Get("default"); value.Exists() {
			byDefault = generated.Code(value.String())
		}
		cells = append(cells, []string{key, p.typeOf(row.node), byDefault, generated.Prose(meaning)})
	}
	return generated.Table(cells...)
}

var yamlTypes = map[string]string{"object": "mapping", "array": "list"}

func (p keysPage) typeOf(node gjson.Result) string {
	if node.Get("$ref").Str == "#/$defs/duration" {
		return "duration"
	}
	var choices []string
	for _, value := range node.Get("enum").Array() {
		choices = append(choices, generated.Code(value.Str))
	}
	for _, name := range p.get(node, "type").Array() {
		if yamlName, differs := yamlTypes[name.Str]; differs {
			choices = append(choices, yamlName)
		} else if name.Str != "null" {
			choices = append(choices, name.Str)
		}
	}
	choice := strings.Join(choices, ", ")
	switch least, most := node.Get("minimum"), node.Get("maximum"); {
	case most.Exists():
		return choice + ", " + least.Raw + " to " + most.Raw
	case least.Num > 0:
		return choice + ", at least " + least.Raw
	}
	return choice
}
