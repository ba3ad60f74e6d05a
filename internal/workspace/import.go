package workspace

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/importer"
	"github.com/overrule/overrule/internal/importer/load"
)

// Import stores the runs, labels and verdicts at the request's paths.
// The path - is the standard input in request.Tables.
func (w *Workspace) Import(ctx context.Context, request load.Request) (*importer.Summary, error) {
	s, err := w.Study(ctx)
	if err != nil {
		return nil, err
	}
	request.Paths, request.Aliases = slices.Clone(request.Paths), map[string]string{}
	defer removeCopies(request.Aliases)
	if err := copyStreams(&request); err != nil {
		return nil, err
	}
	// An import keeps little and allocates much. These bytes, which are never touched, make the
	// collector run less often, and unlike GOGC they do not multiply a large run's memory.
	defer runtime.KeepAlive(make([]byte, 48<<20))
	return load.Import(ctx, s, request)
}

// copyStreams copies standard input and pipes to files, since an import reads a file twice:
// once to tell its format, and once to store it.
func copyStreams(request *load.Request) error {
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

func removeCopies(aliases map[string]string) {
	for path := range aliases {
		// A copy that cannot be removed lies in the system's temporary folder.
		_ = os.RemoveAll(filepath.Dir(path))
	}
}
