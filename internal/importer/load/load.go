package load

import (
	"cmp"
	"context"
	"errors"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/importer"
	"github.com/overrule/overrule/internal/importer/tabular"
	"github.com/overrule/overrule/internal/study"
)

// Request is one import.
type Request struct {
	importer.Options
	Paths []string
	// Aliases are the names to use in messages for paths that stand in for a stream.
	Aliases map[string]string
	// From is one of Formats, or empty to work it out.
	From  string
	Batch string
	// Files is the pattern of the files that each run left behind.
	Files string
	// Tables says how to read tables. Its Labels are joined to each table that the
	// user named; with only runs, they are imported after those.
	Tables tabular.Options
}

// Import stores runs first and tables after them, each path in a transaction of
// its own. A file is stored whole or not at all, while a folder's broken runs are
// listed in the summary. The error is bad input only if nothing was stored.
func Import(ctx context.Context, s *study.Study, request Request) (*importer.Summary, error) {
	if err := request.check(); err != nil {
		return nil, err
	}
	job := &importJob{Request: request, study: s, counted: map[[2]string]*countedRun{}}
	for _, path := range request.Paths {
		if err := job.keepBadInput(job.importRuns(ctx, path)); err != nil {
			return nil, err
		}
	}
	anyNamed := slices.ContainsFunc(job.tables, func(t tableFile) bool { return t.named })
	if request.Tables.Labels != "" && !anyNamed {
		job.tables = append(job.tables, tableFile{path: request.Tables.Labels})
	}
	for _, file := range job.tables {
		if err := job.keepBadInput(job.importTable(ctx, file)); err != nil {
			return nil, err
		}
	}
	if len(job.summary.Found) == 0 {
		if len(job.badInputs) > 0 {
			return nil, errors.Join(job.badInputs...)
		}
		paths := strings.Join(request.Paths, ", ")
		return nil, bad.Errorf("%s holds nothing that can be imported", paths)
	}
	return &job.summary, nil
}

func (r *Request) check() error {
	if r.From != "" && !slices.Contains(Formats(), r.From) {
		return bad.Errorf("--from is %q: use one of %s", r.From, strings.Join(Formats(), ", "))
	}
	if math.IsNaN(r.PassAt) || math.IsInf(r.PassAt, 0) {
		return bad.Errorf("--pass-at is %v: give the least reward that passes, such as 0.5",
			r.PassAt)
	}
	for _, path := range append(slices.Clone(r.Paths), r.Tables.Labels) {
		if _, err := os.Stat(path); err != nil && path != "" {
			return bad.At(path, 0, "%w", errors.Unwrap(err))
		}
	}
	return checkPattern(r.Files)
}

// importJob is an import under way.
type importJob struct {
	Request
	study     *study.Study
	summary   importer.Summary
	tables    []tableFile
	badInputs []error
	// counted holds the runs so far by id and task, so that a table's rows
	// about them do not count again.
	counted map[[2]string]*countedRun
}

// keepBadInput notes bad input in the summary, so that the import goes on with the next
// path. It returns any other error.
func (j *importJob) keepBadInput(err error) error {
	if !bad.Is(err) {
		return err
	}
	j.badInputs = append(j.badInputs, err)
	j.summary.Broken = append(j.summary.Broken, err.Error())
	return nil
}

func (j *importJob) importRuns(ctx context.Context, path string) error {
	tree, err := importer.OpenTree(path, formats...)
	if err != nil {
		return err
	}
	defer tree.Close()
	tree.FormatNamed, tree.Alias = j.From != "", j.Aliases[path]
	p := &pathImport{
		importJob:   j,
		tree:        tree,
		displayPath: cmp.Or(tree.Alias, path),
		labels:      map[int64]labelAt{},
	}
	err = j.study.Update(ctx, func(tx *study.Tx) error { return p.store(ctx, tx) })
	if err != nil {
		return err
	}
	if tree.NamedFile != "" && p.sources == 0 && (j.From == "" || j.From == tableFormat) {
		file, err := tree.Open(tree.NamedFile)
		if err != nil {
			return err
		}
		j.tables = append(j.tables, tableFile{path: path, named: true})
		return file.Close()
	}
	tables := len(j.tables)
	p.summarise(ctx)
	if p.sources == 0 && len(j.tables) == tables {
		return bad.At(path, 0, "it holds no runs in %s", p.soughtFormats())
	}
	return nil
}
