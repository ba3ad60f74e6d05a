// Package output writes users' files, so that a failure leaves no part of one.
package output

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/overrule/overrule/internal/base/bad"
)

const newFileMode fs.FileMode = 0o644

// Replace leaves at path either the old file or all that produce writes. It follows a link, and
// keeps the old file's permissions.
func Replace(path string, produce func(io.Writer) error) error {
	mode := newFileMode
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
	}
	target, _ := filepath.EvalSymlinks(path)
	target = cmp.Or(target, path)
	file, err := os.CreateTemp(filepath.Dir(target), ".overrule-*")
	if err != nil {
		return CannotWrite(path, err)
	}
	err = errors.Join(file.Chmod(mode), fill(file, produce))
	if err == nil {
		err = os.Rename(file.Name(), target)
	}
	if err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return nil
}

// WriteThrough writes into what is at path, for a pipe or a device, which cannot be replaced.
func WriteThrough(path string, produce func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, newFileMode)
	if err != nil {
		return CannotWrite(path, err)
	}
	return fill(file, produce)
}

// CannotWrite is bad input, from the file system's error in making something at or beside path.
func CannotWrite(path string, err error) error {
	return bad.At(path, 0, "cannot write here: %w", cmp.Or(errors.Unwrap(err), err))
}

func fill(file *os.File, produce func(io.Writer) error) error {
	buffered := bufio.NewWriter(file)
	return errors.Join(produce(buffered), buffered.Flush(), file.Close())
}
