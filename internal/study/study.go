package study

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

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
}

// Exists reports whether dir is a study.
func Exists(dir string) bool {
	_, configErr := os.Stat(filepath.Join(dir, config.FileName))
	_, dataErr := os.Stat(databasePath(dir))
	return configErr == nil || dataErr == nil
}

// Open opens the study in dir, and migrates it if it is of an earlier version.
func Open(ctx context.Context, dir string) (*Study, error) {
	if !Exists(dir) {
		return nil, bad.Errorf(
			"%s is not a study: make it one with \"overrule init\", or name a study with -C DIR",
			describeDir(dir))
	}
	return Create(ctx, dir, 0)
}

// Create makes dir a study with that seed and opens it. A study that is there
// already keeps its records and its seed.
func Create(ctx context.Context, dir string, seed uint64) (*Study, error) {
	path, err := filepath.Abs(databasePath(dir))
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return nil, err
	}
	db, err := sql.Open("sqlite", dataSource(path))
	if err != nil {
		return nil, err
	}
	db.SetMaxIdleConns(8)
	s := &Study{Dir: dir, db: db}
	s.Blobs = newBlobs(s)
	err = s.migrate(ctx, seed)
	if err == nil {
		err = s.readSeed(ctx)
	}
	if err != nil {
		err = fmt.Errorf("%s: %w", databasePath(dir), withDiskHint(err))
		return nil, errors.Join(err, db.Close())
	}
	return s, nil
}

// Close ends the use of the study.
func (s *Study) Close() error { return s.db.Close() }

func (s *Study) readSeed(ctx context.Context) (err error) {
	var seed string
	err = s.db.QueryRowContext(ctx, `SELECT value FROM settings WHERE name = 'seed'`).Scan(&seed)
	if err != nil {
		return err
	}
	s.Seed, err = strconv.ParseUint(seed, 10, 64)
	return err
}

// withDiskHint adds the usual cause to SQLite's message for a failed write.
func withDiskHint(err error) error {
	const primaryCode = 0xff
	failure, ok := errors.AsType[*sqlite.Error](err)
	if ok && failure.Code()&primaryCode == sqlite3.SQLITE_IOERR {
		return fmt.Errorf("%w: see whether the disk is full", err)
	}
	return err
}

func databasePath(dir string) string { return filepath.Join(dir, DataDir, "study.db") }

func dataSource(path string) string {
	options := url.Values{
		// A writer waits up to ten minutes, so that a large import does not end a campaign.
		"_pragma": {"busy_timeout(600000)", "synchronous(NORMAL)", "foreign_keys(1)"},
		"_txlock": {"immediate"},
	}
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
