package study

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/config"
)

// DataDir is the folder inside a study that holds everything recorded.
const DataDir = ".overrule"

// Study is an open study. It is safe for concurrent use.
type Study struct {
	Dir   string
	Blobs *Blobs
	// Seed decides which half of the split each task is in.
	Seed uint64

	db *sql.DB
	// writing queues this process's writers, which SQLite would make poll.
	writing    sync.Mutex
	statements sync.Map
	// generation is the study's as this process knows it. See [Tx.checkGeneration].
	generation atomic.Int64

	readOnly bool
	// memory keeps the migrated copy of a read-only database alive.
	memory *sql.DB
	// unlocked is the file as it was opened, if it is read without locks.
	unlocked fs.FileInfo
}

// Exists reports whether dir is a study.
func Exists(dir string) bool {
	return exists(filepath.Join(dir, config.FileName)) ||
		exists(databasePath(dir)) || hadRecords(dir)
}

// Open opens the study in dir, and migrates it if it is of an earlier version.
func Open(ctx context.Context, dir string) (*Study, error) {
	if !Exists(dir) {
		return nil, notAStudy(dir)
	}
	return Create(ctx, dir, 0)
}

func notAStudy(dir string) error {
	if above, found := Enclosing(dir); found && dir == "." {
		return bad.Errorf("this folder is not a study, but is inside one: add -C %s", above)
	}
	return bad.Errorf(`%s is not a study: start one with "overrule import PATH", where PATH `+
		"holds your agent's runs, or name a study with -C DIR", describeDir(dir))
}

// Create makes dir a study with that seed and opens it. A study that is there
// already keeps its records and its seed.
func Create(ctx context.Context, dir string, seed uint64) (*Study, error) {
	path, err := filepath.Abs(databasePath(dir))
	if err != nil {
		return nil, err
	}
	s := &Study{Dir: dir, readOnly: isReadOnly(dir)}
	s.Blobs = newBlobs(s)
	if s.readOnly {
		err = s.openReadOnly(ctx, path, seed)
	} else {
		err = s.openWritable(ctx, path, seed)
	}
	if err == nil {
		s.db.SetMaxIdleConns(8)
		err = s.readSettings(ctx)
	}
	if err != nil {
		err = fmt.Errorf("%s: %w", databasePath(dir), withDiskHint(err))
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// Close ends the use of the study.
func (s *Study) Close() (err error) {
	for _, db := range []*sql.DB{s.db, s.memory} {
		if db != nil {
			err = errors.Join(err, db.Close())
		}
	}
	return err
}

func (s *Study) readSettings(ctx context.Context) (err error) {
	var seed string
	var generation int64
	const query = `SELECT value, (` + generationQuery + `) FROM settings WHERE name = 'seed'`
	if err := s.db.QueryRowContext(ctx, query).Scan(&seed, &generation); err != nil {
		return err
	}
	s.generation.Store(generation)
	s.Seed, err = strconv.ParseUint(seed, 10, 64)
	return err
}

// primaryCode is the kind of an error of SQLite, and 0 for any other error.
func primaryCode(err error) int {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return failure.Code() & 0xff
	}
	return 0
}

// withDiskHint adds the usual cause to SQLite's message for a failed write.
func withDiskHint(err error) error {
	if primaryCode(err) == sqlite3.SQLITE_IOERR {
		return fmt.Errorf("%w: see whether the disk is full", err)
	}
	return err
}

func databasePath(dir string) string { return filepath.Join(dir, DataDir, "study.db") }

func dataSource(path string, options url.Values) string {
	options = maps.Clone(options)
	// A writer waits up to ten minutes, so that a large import does not end a campaign.
	options["_pragma"] = append([]string{"busy_timeout(600000)"}, options["_pragma"]...)
	source := url.URL{
		Scheme:   "file",
		Path:     "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"),
		RawQuery: options.Encode(),
	}
	return source.String()
}

func describeDir(dir string) string {
	if dir == "." {
		return "this folder"
	}
	return dir
}
