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

// summarise adds what was stored to the summary, with the files that were not read.
func (p *pathImport) summarise(ctx context.Context) {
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
	for _, name := range p.tree.Unattached() {
		s.PassOver(p.tree.DisplayPath(name), "in a run's folder, but not part of its format; --files attaches such files")
	}
	for _, name := range p.tree.Available() {
		if err := p.findDamage(name); err != nil {
			s.Broken = append(s.Broken, err.Error())
		} else if reason := p.classifyLeftover(ctx, name); reason != "" {
			s.PassOver(p.tree.DisplayPath(name), reason)
		}
	}
}

// findDamage finds a file of runs that is too damaged to be recognised, by the like files beside it.
func (p *pathImport) findDamage(name string) error {
	if extension := path.Ext(name); !strings.HasPrefix(extension, ".json") || !p.sourceKinds[path.Dir(name)+"/*"+extension] {
		return nil
	}
	values := 0
	err := p.tree.EachValue(name, func(line int, value []byte) error {
		values++
		if err := scan.Unmarshal(value, new(jsontext.Value)); err != nil {
			return bad.At(p.tree.DisplayPath(name), line, "%w", err)
		}
		return nil
	})
	if err == nil && values == 0 && path.Ext(name) == ".json" && p.tree.Excerpt(name) == "" {
		return bad.At(p.tree.DisplayPath(name), 0, "the file is empty")
	}
	return err
}

// classifyLeftover says why a file is passed over, or queues it if it is a table with the default columns.
func (p *pathImport) classifyLeftover(ctx context.Context, name string) (reason string) {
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
	case p.From == tableFormat || p.From == "" && tabular.LooksLikeTable(ctx, p.tree.DisplayPath(name), p.Tables.Columns):
		p.tables = append(p.tables, tableFile{path: p.tree.DisplayPath(name), named: p.From == tableFormat})
		return ""
	}
	return "holds no runs in a known format; if it is a table of verdicts or labels, import it by name"
}

func (p *pathImport) soughtFormats() string {
	sought := "a known format (" + strings.Join(Formats(), ", ") + ")"
	if p.From != "" {
		sought = "the format " + p.From
	}
	for _, passed := range p.summary.PassedOver {
		sought += fmt.Sprintf("; %s: %s", passed.Example, passed.Reason)
	}
	return sought
}
