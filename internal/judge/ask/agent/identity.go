package agent

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/overrule/overrule/internal/base/blob"
)

const (
	versionTimeout = 2 * time.Minute
	// maxHashedBytes keeps a bound data set from being read at every start. A larger file
	// counts by its size.
	maxHashedBytes = 1 << 20
)

var versionNumber = regexp.MustCompile(`\d+\.\d+[\w.+-]*`)

// Settings are the parts of the harness that can change an answer. None is a
// path that this machine chose, so that a judge is the same on another.
func (p *Program) Settings(ctx context.Context) (map[string]string, error) {
	version, err := p.Version(ctx)
	if err != nil {
		return nil, err
	}
	h := p.harness
	settings := map[string]string{
		"harness":         p.spec.Harness,
		"harness_version": version,
		"harness_setup":   digest(h.Args, h.Env, h.Files, h.InstructionFile),
		"other_models":    strings.Join(slices.Sorted(maps.Keys(p.spec.OtherModels)), ","),
	}
	if p.custom() {
		scripts := map[string]string{}
		for name, data := range p.install.Scripts {
			scripts[name] = blob.Hash(data)
		}
		settings["command"], settings["script"] = digest(p.spec.Command), digest(scripts)
	}
	if len(p.extra) > 0 {
		settings["binds"], err = digestTrees(p.extra)
		if err != nil {
			return nil, err
		}
	}
	maps.DeleteFunc(settings, func(_, value string) bool { return value == "" })
	return settings, nil
}

// digest relies on fmt, which prints a map in the order of its keys.
func digest(values ...any) string {
	return blob.Hash(fmt.Appendf(nil, "%q", values))[:32]
}

func digestTrees(roots []string) (string, error) {
	sum := sha256.New()
	for _, root := range roots {
		if err := digestTree(sum, root); err != nil {
			return "", fmt.Errorf("binds: %w", err)
		}
	}
	return hex.EncodeToString(sum.Sum(nil)[:16]), nil
}

func digestTree(sum io.Writer, root string) error {
	root, err := filepath.EvalSymlinks(root)
	if err != nil {
		return err
	}
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (entry.Name() == "__pycache__" || entry.Name() == ".git"):
			return fs.SkipDir
		case !entry.Type().IsRegular():
			return nil
		}
		return digestFile(sum, path, strings.TrimPrefix(path, root))
	})
}

func digestFile(sum io.Writer, path, name string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	var data []byte
	if info.Size() <= maxHashedBytes {
		data, err = os.ReadFile(path)
	}
	fmt.Fprintf(sum, "%q %d %s", name, info.Size(), data)
	return err
}
