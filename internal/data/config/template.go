package config

import (
	_ "embed"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

//go:embed template.yaml
var template []byte

// WriteTemplate puts a commented overrule.yaml in dir, unless one is there.
func WriteTemplate(dir string) (written bool, err error) {
	path := filepath.Join(dir, FileName)
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return false, err
	}
	return true, os.WriteFile(path, template, 0o644)
}
