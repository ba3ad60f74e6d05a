package study

import (
	"cmp"
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"

	sqlite3 "modernc.org/sqlite/lib"

	"github.com/overrule/overrule/internal/base/bad"
)

// errReadOnly is the cause of a failed write inside a transaction. The transaction as a
// whole then fails with the error of [Study.CheckWritable].
var errReadOnly = errors.New("the study is read-only")

// ReadOnly reports whether the study was opened by a user who cannot write to it.
func (s *Study) ReadOnly() bool { return s.readOnly }

// isReadOnly reports whether this user cannot write to the study in dir.
func isReadOnly(dir string) bool {
	data := filepath.Join(dir, DataDir)
	if _, err := os.Stat(data); err != nil {
		return denied(dir)
	}
	path := databasePath(dir)
	return slices.ContainsFunc([]string{data, path, path + "-wal", path + "-shm"}, denied)
}

// CheckWritable is bad input for a study that can only be read. Update does this itself;
// it is for work that does something else first, such as locking a file.
func (s *Study) CheckWritable() error {
	if !s.readOnly {
		return nil
	}
	return bad.Errorf("%w, and this command changes it: get write access to %s, "+
		"or copy the study's folder to where you can write",
		errReadOnly, filepath.Join(s.Dir, DataDir))
}

// openReadOnly writes nothing to the study's folder. A database of an earlier format is
// migrated in a copy in memory.
func (s *Study) openReadOnly(ctx context.Context, path string, seed uint64) (err error) {
	if err := checkNotLost(s.Dir); err != nil {
		return err
	}
	opened, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return s.migrateInMemory(ctx, seed)
	} else if err != nil {
		return err
	}
	options, locks := readOptions(path)
	if !locks {
		s.unlocked = opened
	}
	s.db, err = sql.Open("sqlite", dataSource(path, options))
	if err != nil {
		return err
	}
	due, err := s.dueMigrations(ctx)
	if err != nil || len(due) == 0 {
		return err
	}
	return s.migrateInMemory(ctx, seed)
}

// readOptions says how to read the database at path without making a file beside it, and
// whether SQLite then keeps other processes' writes from showing halfway.
func readOptions(path string) (options url.Values, locks bool) {
	options = url.Values{"mode": {"ro"}, "_pragma": {"temp_store(MEMORY)"}}
	switch {
	case !exists(path + "-wal"):
		options.Set("immutable", "1")
	case !exists(path + "-shm"):
		// In this locking mode SQLite keeps the index of the log in memory.
		options.Set("vfs", lockFreeVFS)
		options.Add("_pragma", "locking_mode(EXCLUSIVE)")
	default:
		return options, true
	}
	return options, false
}

// migrateInMemory replaces s.db, if there is one, by a migrated copy.
func (s *Study) migrateInMemory(ctx context.Context, seed uint64) (err error) {
	name := "/" + rand.Text()
	options := url.Values{"vfs": {"memdb"}, "_pragma": {"temp_store(MEMORY)"}}
	s.memory, err = sql.Open("sqlite", dataSource(name, options))
	if err != nil {
		return err
	}
	// The copy lasts as long as a connection to it, and this one stays idle until Close.
	if err := s.memory.PingContext(ctx); err != nil {
		return err
	}
	if s.db != nil {
		_, err := s.db.ExecContext(ctx, `VACUUM INTO ?`, "file:"+name+"?vfs=memdb")
		if err := cmp.Or(err, s.checkUnchanged(), s.db.Close()); err != nil {
			return fmt.Errorf("copying it into memory, as it is read-only and of an earlier "+
				"format: %w", err)
		}
	}
	s.db, s.unlocked = s.memory, nil
	due, err := s.dueMigrations(ctx)
	if err == nil {
		err = s.applyMigrations(ctx, due, seed)
	}
	if err != nil {
		return err
	}
	options.Add("_pragma", "query_only(1)")
	s.db, err = sql.Open("sqlite", dataSource(name, options))
	return err
}

// checkUnchanged fails if a database that is read without locks has been written by its
// owner since it was opened, as what was read may then be of two moments.
func (s *Study) checkUnchanged() error {
	if s.unlocked == nil {
		return nil
	}
	now, err := os.Stat(databasePath(s.Dir))
	if err != nil {
		return err
	}
	if now.Size() != s.unlocked.Size() || !now.ModTime().Equal(s.unlocked.ModTime()) {
		return errors.New("the read-only study was changed while it was open: " +
			"run the command again")
	}
	return nil
}

// updateReadOnly lets through a change that turns out to write nothing, such as a dry run.
func (s *Study) updateReadOnly(ctx context.Context, change func(*Tx) error) error {
	err := s.View(ctx, change)
	if errors.Is(err, errReadOnly) || primaryCode(err) == sqlite3.SQLITE_READONLY {
		return s.CheckWritable()
	}
	return err
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
