package audit

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/base/input"
)

// TaxonomyFile is where a study keeps its mechanisms.
const TaxonomyFile = "mechanisms.yaml"

// Taxonomy is the mechanisms that a miss can be put down to.
type Taxonomy []mechanism

type mechanism struct{ name, meaning string }

// WriteTaxonomy puts the built-in taxonomy at path for the user to edit, unless a file is there.
func WriteTaxonomy(path string) error {
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return os.WriteFile(path, []byte(prompt(TaxonomyFile)+"\n"), 0o644)
}

// ReadTaxonomy reads a YAML mapping from names to meanings.
func ReadTaxonomy(path string) (t Taxonomy, err error) {
	file, err := input.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var root yaml.Node
	text, err := io.ReadAll(input.Text(file))
	if err == nil {
		err = yaml.Unmarshal(text, &root)
	}
	if err != nil {
		return nil, bad.At(path, 0, "%w", err)
	}
	if len(root.Content) == 0 || root.Content[0].Kind != yaml.MappingNode ||
		len(root.Content[0].Content) < 4 {
		return nil, bad.At(path, 0,
			`give at least two mechanisms, each on a line as "name: what it means"`)
	}
	for pairs := root.Content[0].Content; len(pairs) > 0; pairs = pairs[2:] {
		m := mechanism{strings.TrimSpace(pairs[0].Value), strings.TrimSpace(pairs[1].Value)}
		if m.name == "" || m.meaning == "" {
			return nil, bad.At(path, pairs[0].Line, `write each mechanism as "name: what it means"`)
		}
		if t.find(m.name) != "" {
			return nil, bad.At(path, pairs[0].Line, "%s is given twice", m.name)
		}
		t = append(t, m)
	}
	return t, nil
}

var separatorsToSpaces = strings.NewReplacer("_", " ", "-", " ")

// find gives the name of a mechanism that was spelt in any case,
// with or without its underscores.
func (t Taxonomy) find(spelt string) string {
	wanted := separatorsToSpaces.Replace(normalizeWord(spelt))
	for _, m := range t {
		if separatorsToSpaces.Replace(normalizeWord(m.name)) == wanted {
			return m.name
		}
	}
	return ""
}

func (t Taxonomy) String() string {
	var lines []string
	for _, m := range t {
		lines = append(lines, "- "+m.name+": "+m.meaning)
	}
	return strings.Join(lines, "\n")
}
