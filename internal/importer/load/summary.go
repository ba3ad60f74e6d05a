package load

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/base/input"
	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/importer/scan"
	"github.com/overrule/overrule/internal/importer/tabular"
)

// summarise adds the stored runs to the summary, and accounts for the files that were not
// read.
func (p *pathImport) summarise(ctx context.Context) {
	s := &p.summary
	s.Found = append(s.Found, p.found...)
	s.First = cmp.Or(s.First, p.first)
	s.LabelsAdded += p.labelsAdded
	p.summariseRereading()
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
		s.PassOver(p.tree.DisplayPath(name),
			"in a run's folder, but not part of its format; --files attaches such files")
	}
	for _, name := range p.tree.Available() {
		if name == config.FileName {
			continue
		}
		if err := p.findDamage(name); err != nil {
			s.Broken = append(s.Broken, err.Error())
		} else if reason := p.classifyLeftover(ctx, name); reason != "" {
			s.PassOver(p.tree.DisplayPath(name), reason)
		}
	}
}

// findDamage returns the JSON error of a file that is probably a damaged file of runs: no
// format recognised it, but runs were read from files beside it with the same extension.
func (p *pathImport) findDamage(name string) error {
	if !strings.HasPrefix(path.Ext(name), ".json") || !p.sourceKinds[kindOf(name)] {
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

var tableExtensions = []string{".csv", ".tsv", ".jsonl", ".ndjson", ".json", ".parquet"}

// classifyLeftover returns why a file that no format took is passed over. If the file is a
// table, it queues the file and returns "".
func (p *pathImport) classifyLeftover(ctx context.Context, name string) (reason string) {
	file, err := p.tree.Open(name)
	if placed, ok := errors.AsType[*bad.Input](err); ok {
		return "cannot be read: " + placed.Err.Error()
	}
	defer file.Close()
	extension := input.Extension(name)
	if !slices.Contains(tableExtensions, extension) {
		return "no run refers to it"
	}
	shown, forced := p.tree.DisplayPath(name), p.From == tableFormat
	if forced || p.From == "" && tabular.LooksLikeTable(ctx, shown, p.Tables.Columns) {
		p.tables = append(p.tables, tableFile{path: shown, named: forced})
		return ""
	}
	return "holds no runs in a known format; " +
		"if it has runs, verdicts or labels under names of its own, import it by name"
}

// soughtFormats completes the message that a path holds no runs.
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
