// Package config reads overrule.yaml, and adds judges to it. It reads no keys and runs no programs.
package config

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strconv"

	"go.yaml.in/yaml/v4"

	"github.com/overrule/overrule/internal/base/bad"
)

// FileName is the file that makes a folder a study.
const FileName = "overrule.yaml"

// Config is the whole file.
type Config struct {
	Judges    map[string]JudgeSpec `yaml:"judges"`
	Reviewers map[string]JudgeSpec `yaml:"reviewers"`
	Recording `yaml:",inline"`

	// Dir is the folder that paths in the file are relative to.
	Dir  string `yaml:"-"`
	text []byte
	root yaml.Node
}

// Load reads the file in dir. An absent or empty file declares nothing, and an
// unknown key is an error.
func Load(dir string) (*Config, error) {
	c := &Config{Dir: dir}
	data, err := os.ReadFile(c.Path())
	if errors.Is(err, fs.ErrNotExist) {
		return c, nil
	}
	if err != nil {
		return nil, bad.At(c.Path(), 0, "%w", err)
	}
	return parse(dir, data)
}

func parse(dir string, data []byte) (*Config, error) {
	c := &Config{Dir: dir, text: data}
	if err := yaml.Unmarshal(data, &c.root); err != nil {
		return nil, c.withPosition(err, "this is not valid YAML: ")
	}
	if c.root.IsZero() {
		return c, nil
	}
	if err := yaml.Load(data, c, yaml.WithKnownFields()); err != nil && !errors.Is(err, io.EOF) {
		wrongType := c.wrongType(c.root.Content[0], reflect.TypeFor[Config](), nil)
		return nil, cmp.Or(wrongType, c.withPosition(err, ""))
	}
	if err := c.checkJudges(); err != nil {
		return nil, err
	}
	return c, c.checkRecording()
}

// Path is where the file lies.
func (c *Config) Path() string { return filepath.Join(c.Dir, FileName) }

// Errorf is bad input at the line of a key, such as {"judges", "strict", "model"},
// or of the nearest key above it that the file has.
func (c *Config) Errorf(keys []string, format string, args ...any) error {
	node, line := &c.root, 0
	if node.Kind == yaml.DocumentNode && len(node.Content) > 0 {
		node = node.Content[0]
	}
	for _, key := range keys {
		for i := 0; i+1 < len(node.Content); i += 2 {
			if node.Content[i].Value == key {
				node, line = node.Content[i+1], node.Content[i].Line
				break
			}
		}
	}
	return bad.At(c.Path(), line, format, args...)
}

var unknownField = regexp.MustCompile(`^field (.*) not found in type .*$`)

func (c *Config) withPosition(err error, prefix string) error {
	first, ok := errors.AsType[*yaml.LoadError](err)
	if many, several := errors.AsType[*yaml.LoadErrors](err); several && len(many.Errors) > 0 {
		first, ok = many.Errors[0], true
	}
	if !ok {
		return bad.At(c.Path(), 0, "%w", err)
	}
	message := unknownField.ReplaceAllString(first.Message, `unknown key "$1"`)
	return &bad.Input{
		File:   c.Path(),
		Line:   first.Mark.Line,
		Column: strconv.Itoa(first.Mark.Column),
		Err:    errors.New(prefix + message),
	}
}
