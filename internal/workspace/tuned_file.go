package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/base/input"
)

// tunedFile stands beside a tuned prompt, and carries its fit to a study that has only what was
// committed. It names no half of the split, which depends on a study's seed.
type tunedFile struct {
	Tasks []string `json:"tuned_on_tasks"`
}

func tunedPath(promptPath string) string {
	return strings.TrimSuffix(promptPath, filepath.Ext(promptPath)) + ".tuned.json"
}

// readTunedTasks is nil for a prompt with no such file.
func readTunedTasks(promptPath string) ([]string, error) {
	path := tunedPath(promptPath)
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, bad.At(path, 0, "%w", errors.Unwrap(err))
	}
	defer file.Close()
	var tuned tunedFile
	if err := json.UnmarshalRead(input.Text(file), &tuned); err != nil || tuned.Tasks == nil {
		return nil, bad.At(path, 0, `this is to list the tasks that the prompt was tuned on, as `+
			`{"tuned_on_tasks": ["ID", ...]}: restore it, or delete it to count those tasks too`)
	}
	return tuned.Tasks, nil
}

// writeTunedTasks keeps any tasks that are listed already, since two searches can give one prompt.
func writeTunedTasks(promptPath string, tasks []string) error {
	earlier, err := readTunedTasks(promptPath)
	if err != nil {
		return err
	}
	tasks = slices.Compact(slices.Sorted(slices.Values(slices.Concat(earlier, tasks))))
	content, err := json.Marshal(tunedFile{tasks}, jsontext.WithIndent("  "))
	if err != nil {
		return err
	}
	return os.WriteFile(tunedPath(promptPath), append(content, '\n'), 0o644)
}
