package workspace

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/base/blob"
	"github.com/overrule/overrule/internal/base/gc"
	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/importer"
	"github.com/overrule/overrule/internal/importer/load"
	"github.com/overrule/overrule/internal/judge/evidence"
	"github.com/overrule/overrule/internal/study"
)

// Import stores the runs, labels and verdicts at the request's paths. The path - is the standard
// input in request.Tables. A folder that has no store is made a study with that seed, but only
// by an import that stores something.
func (w *Workspace) Import(
	ctx context.Context, request load.Request, seed uint64,
) (summary *importer.Summary, err error) {
	defer removeCopies(&request)
	if err := copyStreams(&request); err != nil {
		return nil, err
	}
	if study.NeedsStore(w.Dir) {
		summary, err = w.importIntoNew(ctx, request, seed)
		if !errors.Is(err, study.ErrMadeMeanwhile) {
			return summary, err
		}
	}
	s, err := w.Study(ctx)
	if err != nil {
		return nil, err
	}
	return importInto(ctx, s, request)
}

func (w *Workspace) importIntoNew(
	ctx context.Context, request load.Request, seed uint64,
) (summary *importer.Summary, err error) {
	err = study.CreateFilled(ctx, w.Dir, seed, func(s *study.Study) (err error) {
		summary, err = importInto(ctx, s, request)
		return err
	})
	if err != nil {
		return nil, err
	}
	summary.NewStudy = true
	_, err = config.WriteTemplate(w.Dir)
	return summary, err
}

// CheckNotInsideStudy refuses a folder that is no study and lies in one. A user who names no
// folder there is far more likely to mean that study than a second one.
func (w *Workspace) CheckNotInsideStudy() error {
	if study.Exists(w.Dir) {
		return nil
	}
	if above, found := study.Enclosing(w.Dir); found {
		return bad.Errorf("this folder is inside a study: add -C %s to import into that one, "+
			"or -C . to make a separate study here", above)
	}
	return nil
}

// TryImport says what Import would do, and shows the first run as a judge would see it. It
// stores nothing, and needs no study.
func (w *Workspace) TryImport(
	ctx context.Context, request load.Request,
) (*importer.Summary, error) {
	request.Preview = preview
	if !study.NeedsStore(w.Dir) {
		return w.Import(ctx, request, 0)
	}
	defer removeCopies(&request)
	if err := copyStreams(&request); err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "overrule-import-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	empty, err := study.Create(ctx, dir, 0)
	if err != nil {
		return nil, err
	}
	defer empty.Close()
	return importInto(ctx, empty, request)
}

func preview(content *run.Content, blobs blob.Getter) *importer.Preview {
	e, err := evidence.Build(content, blobs, evidence.Options{})
	var document []byte
	if err == nil {
		document, err = e.JSON()
	}
	if err != nil {
		return &importer.Preview{Broken: err.Error()}
	}
	return &importer.Preview{Text: e.Text(), Evidence: document}
}

func importInto(
	ctx context.Context, s *study.Study, request load.Request,
) (*importer.Summary, error) {
	// An import keeps little and allocates much.
	defer gc.Ballast(48 << 20)()
	return load.Import(ctx, s, request)
}

// copyStreams copies standard input and pipes to files, since an import reads a file twice:
// once to tell its format, and once to store it.
func copyStreams(request *load.Request) error {
	request.Paths, request.Aliases = slices.Clone(request.Paths), map[string]string{}
	for i, path := range request.Paths {
		stream, alias := request.Tables.Stdin, "standard input"
		if path != "-" {
			if info, err := os.Stat(path); err != nil || info.Mode()&os.ModeNamedPipe == 0 {
				continue
			}
			pipe, err := os.Open(path)
			if err != nil {
				return bad.At(path, 0, "%w", errors.Unwrap(err))
			}
			defer pipe.Close()
			stream, alias = pipe, path
		}
		dir, err := os.MkdirTemp("", "overrule-import-")
		if err != nil {
			return err
		}
		request.Paths[i] = filepath.Join(dir, "stream")
		request.Aliases[request.Paths[i]] = alias
		file, err := os.Create(request.Paths[i])
		if err != nil {
			return err
		}
		_, err = io.Copy(file, stream)
		if err := errors.Join(err, file.Close()); err != nil {
			return err
		}
	}
	return nil
}

func removeCopies(request *load.Request) {
	for path := range request.Aliases {
		// A copy that cannot be removed lies in the system's temporary folder.
		_ = os.RemoveAll(filepath.Dir(path))
	}
}
