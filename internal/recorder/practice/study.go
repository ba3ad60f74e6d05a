package practice

import (
	"bytes"
	"embed"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/config"
)

// TasksFile holds the tasks, beside overrule.yaml.
const TasksFile = "tasks.jsonl"

//go:embed study
var studyFiles embed.FS

// WriteStudy puts the configuration and the tasks in dir. A file of the user's
// own is never replaced: with one in the way, nothing is written.
func WriteStudy(dir string) error {
	absent := map[string][]byte{}
	for _, name := range []string{config.FileName, TasksFile} {
		content, err := studyFiles.ReadFile("study/" + name)
		if err != nil {
			return err
		}
		path := filepath.Join(dir, name)
		// A file that starts with our text is ours, and the user has added to it, for
		// example a judge.
		if there, err := os.ReadFile(path); errors.Is(err, fs.ErrNotExist) {
			absent[path] = content
		} else if err != nil {
			return bad.At(path, 0, "%w", errors.Unwrap(err))
		} else if !bytes.HasPrefix(there, content) {
			return bad.At(path, 0,
				"this file is there already, with other content: name a new folder")
		}
	}
	err := os.MkdirAll(dir, 0o755)
	for path, content := range absent {
		err = errors.Join(err, os.WriteFile(path, content, 0o644))
	}
	return err
}
