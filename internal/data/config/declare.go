package config

import (
	"bytes"
	"errors"
	"io"
	"maps"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/base/output"
)

// Declaration is a judge's entry, to be written into the file.
type Declaration struct {
	Name string
	// Settings is a mapping in YAML or JSON.
	Settings string
	// Update keeps the other settings of an entry that is there, which must be of the same kind.
	// Without it, that entry is replaced.
	Update bool
}

// Declare writes an entry into the file in dir. It edits the file as text, which keeps the
// comments and the layout, and writes nothing unless the result is valid.
func Declare(dir string, d Declaration) error {
	before, err := Load(dir)
	if err != nil {
		return err
	}
	after, err := before.with(d)
	if err != nil || after == before {
		return err
	}
	return after.save()
}

// with is the config with an entry written into its text, or c itself if that changes nothing.
func (c *Config) with(d Declaration) (*Config, error) {
	entry, err := c.entryOf(d)
	if err != nil {
		return nil, err
	}
	// On its own, a mistake in the settings is told from a file that cannot be edited.
	alone, err := parse(c.Dir, []byte("judges:\n"+indented(entry, "  ")))
	if input, ok := errors.AsType[*bad.Input](err); ok {
		return nil, bad.Errorf("%w", input.Err)
	} else if err != nil {
		return nil, err
	}
	if there, declared := c.Judges[d.Name]; declared &&
		reflect.DeepEqual(there, alone.Judges[d.Name]) {
		return c, nil
	}
	after, err := parse(c.Dir, c.withEntry(d.Name, entry))
	if err != nil || !sameBut(d.Name, c, after) {
		return nil, bad.At(c.Path(), 0, "%s cannot be written into this file as it is laid out: "+
			"put each judge on lines of its own, under judges", d.Name)
	}
	return after, nil
}

// entryOf is the YAML of one judge, with its name.
func (c *Config) entryOf(d Declaration) (string, error) {
	var given yaml.Node
	err := yaml.Unmarshal([]byte(d.Settings), &given)
	if err != nil || len(given.Content) == 0 || given.Content[0].Kind != yaml.MappingNode {
		return "", bad.Errorf("the settings of %s are not a mapping of keys to values", d.Name)
	}
	settings := given.Content[0]
	settings.Style = 0
	for _, node := range settings.Content {
		if node.Kind == yaml.ScalarNode {
			node.Style = 0
		}
	}
	if there, declared := c.Judges[d.Name]; declared && d.Update {
		var spec JudgeSpec
		if _, kind := member(settings, "kind"); kind != nil {
			spec.Kind = kind.Value
		}
		if spec.KindName() != there.KindName() {
			return "", c.Errorf([]string{"judges", d.Name},
				"%s is a judge of kind %s already: give this one another name",
				d.Name, there.KindName())
		}
		_, section := member(c.top(), "judges")
		_, kept := member(section, d.Name)
		settings = overlaid(kept, settings)
	}
	text, err := yaml.Dump(map[string]*yaml.Node{d.Name: settings}, yaml.WithIndent(2))
	return string(text), err
}

// overlaid is settings, followed by those of kept that it lacks.
func overlaid(kept, settings *yaml.Node) *yaml.Node {
	for i := 0; kept != nil && i+1 < len(kept.Content); i += 2 {
		key := *kept.Content[i]
		if _, given := member(settings, key.Value); given == nil {
			key.FootComment = "" // it stays where it is in the file
			settings.Content = append(settings.Content, &key, kept.Content[i+1])
		}
	}
	return settings
}

// withEntry is the file's text with the entry in place of the one of that name, or else added.
func (c *Config) withEntry(name, entry string) []byte {
	lines := c.lines()
	heading, section := member(c.top(), "judges")
	switch {
	case heading == nil:
		lines = append(lines, "\njudges:\n", indented(entry, "  "))
	case heading.Line > len(lines):
	case len(section.Content) == 0:
		line := "judges:\n"
		if _, comment, has := strings.Cut(lines[heading.Line-1], " #"); has {
			line = "judges: #" + comment
		}
		lines[heading.Line-1] = line + indented(entry, "  ")
	default:
		indent := strings.Repeat(" ", section.Content[0].Column-1)
		last := section.Content[len(section.Content)-2]
		to := pastInnerComments(lines, endOfBlock(lines, last.Line, len(indent)), indent)
		from := to
		if key, _ := member(section, name); key != nil {
			to = endOfBlock(lines, key.Line, len(indent))
			from = min(key.Line-1, to)
		}
		lines = slices.Replace(lines, from, to, indented(entry, indent))
	}
	return c.joined(lines)
}

// withSetting is the config with one more line in a judge's entry, and no other line touched.
// It is nil if the entry is laid out so that this cannot be done.
func (c *Config) withSetting(name, setting string) *Config {
	_, section := member(c.top(), "judges")
	key, entry := member(section, name)
	if key == nil || len(entry.Content) == 0 || entry.Style&yaml.FlowStyle != 0 {
		return nil
	}
	lines := c.lines()
	line := indented(setting, strings.Repeat(" ", entry.Content[0].Column-1))
	lines = slices.Insert(lines, endOfBlock(lines, key.Line, key.Column-1), line)
	after, err := parse(c.Dir, c.joined(lines))
	if err != nil || !sameBut(name, c, after) {
		return nil
	}
	return after
}

// lines are those of the file, each ending in a line feed alone.
func (c *Config) lines() []string {
	text := strings.ReplaceAll(string(c.text), "\r\n", "\n")
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	return slices.Collect(strings.Lines(text))
}

// joined gives lines the file's own line ends.
func (c *Config) joined(lines []string) []byte {
	text := strings.Join(lines, "")
	if bytes.Contains(c.text, []byte("\r\n")) {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return []byte(text)
}

// pastInnerComments moves a block's end past the comments that are indented as part of it, so
// that a setting which is commented out stays with its own judge.
func pastInnerComments(lines []string, end int, indent string) int {
	for end < len(lines) && strings.HasPrefix(lines[end], indent+" ") &&
		strings.HasPrefix(strings.TrimSpace(lines[end]), "#") {
		end++
	}
	return end
}

// endOfBlock is the number of the last line that belongs to the key on line first, whose
// indentation is given. Comments and blank lines that follow are no part of it.
func endOfBlock(lines []string, first, indent int) int {
	end := min(first, len(lines))
	for i := first; i < len(lines); i++ {
		content := strings.TrimLeft(lines[i], " ")
		if strings.TrimSpace(content) == "" || content[0] == '#' {
			continue
		}
		if len(lines[i])-len(content) <= indent && content[0] != '}' {
			break
		}
		end = i + 1
	}
	return end
}

func indented(text, indent string) string {
	return indent + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n"+indent) + "\n"
}

// top is the file's outermost mapping, or nil.
func (c *Config) top() *yaml.Node {
	if len(c.root.Content) == 0 {
		return nil
	}
	return c.root.Content[0]
}

func member(mapping *yaml.Node, name string) (key, value *yaml.Node) {
	for i := 0; mapping != nil && i+1 < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == name {
			return mapping.Content[i], mapping.Content[i+1]
		}
	}
	return nil, nil
}

// sameBut reports whether after declares that judge, and otherwise all that before does.
func sameBut(name string, before, after *Config) bool {
	spec, declared := after.Judges[name]
	want := map[string]JudgeSpec{}
	maps.Copy(want, before.Judges)
	want[name] = spec
	return declared && reflect.DeepEqual(want, after.Judges) &&
		reflect.DeepEqual(before.Reviewers, after.Reviewers) &&
		reflect.DeepEqual(before.Recording, after.Recording)
}

// save writes the config's text over its file.
func (c *Config) save() error {
	return output.Replace(c.Path(), func(w io.Writer) error {
		_, err := w.Write(c.text)
		return err
	})
}
