package load

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/importer/scan"
	"github.com/overrule/overrule/internal/importer/tabular"
)

// account adds what was stored to the summary, with the files that were not read.
func (p *pass) account(ctx context.Context) {
	s := &p.summary
	s.Found = append(s.Found, p.found...)
	s.LabelsAdded += p.labelsAdded
	for _, found := range p.found {
		s.Added += found.Added
	}
	for i := range p.stored {
		p.countRun(&p.stored[i])
	}
	for _, err := range p.broken {
		s.Broken = append(s.Broken, err.Error())
	}
	s.Warnings.Add(p.notes.warnings(p.Files)...)
	for _, name := range p.tree.Unread() {
		s.PassOver(p.tree.Show(name), "in a run's folder, but not part of its format; --files attaches such files")
	}
	for _, name := range p.tree.Free() {
		if err := p.damage(name); err != nil {
			s.Broken = append(s.Broken, err.Error())
		} else if reason := p.sortOut(ctx, name); reason != "" {
			s.PassOver(p.tree.Show(name), reason)
		}
	}
}

// damage finds a file of runs that is too damaged to be recognised, by the like files beside it.
func (p *pass) damage(name string) error {
	if extension := path.Ext(name); !strings.HasPrefix(extension, ".json") || !p.beside[path.Dir(name)+"/*"+extension] {
		return nil
	}
	values := 0
	err := p.tree.Records(name, func(line int, value []byte) error {
		values++
		if err := scan.Unmarshal(value, new(jsontext.Value)); err != nil {
			return bad.At(p.tree.Show(name), line, "%w", err)
		}
		return nil
	})
	if err == nil && values == 0 && path.Ext(name) == ".json" && p.tree.Excerpt(name) == "" {
		return bad.At(p.tree.Show(name), 0, "the file is empty")
	}
	return err
}

// sortOut says why a file is passed over, or queues it if it is a table with the default columns.
func (p *pass) sortOut(ctx context.Context, name string) (reason string) {
	file, err := p.tree.Open(name)
	if placed, ok := errors.AsType[*bad.Input](err); ok {
		return "cannot be read: " + placed.Err.Error()
	}
	defer file.Close()
	plain := strings.TrimSuffix(strings.ToLower(name), ".gz")
	isTable := slices.ContainsFunc([]string{".csv", ".tsv", ".jsonl", ".ndjson", ".json", ".parquet"}, func(end string) bool { return strings.HasSuffix(plain, end) })
	switch {
	case !isTable:
		return "no run refers to it"
	case p.From == Table || p.From == "" && tabular.Looks(ctx, p.tree.Show(name), p.Tables.Columns):
		p.tables = append(p.tables, tableFile{path: p.tree.Show(name), named: p.From == Table})
		return ""
	}
	return "holds no runs in a known format; if it is a table of verdicts or labels, import it by name"
}

func (p *pass) soughtFormats() string {
	sought := "a known format (" + strings.Join(Formats(), ", ") + ")"
	if p.From != "" {
		sought = "the format " + p.From
	}
	for _, passed := range p.summary.PassedOver {
		sought += fmt.Sprintf("; %s: %s", passed.Example, passed.Reason)
	}
	return sought
}
