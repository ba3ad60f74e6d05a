package study

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"path/filepath"
	"strconv"

	"github.com/gofrs/flock"

	"github.com/overrule/overrule/internal/base/bad"
)

// A migration that has been released never changes; a change is a new one.
//
//go:embed migrations/*.sql
var migrationFiles embed.FS

type migration struct {
	version int
	script  string
}

func migrations() ([]migration, error) {
	names, err := fs.Glob(migrationFiles, "migrations/*.sql")
	if err != nil {
		return nil, err
	}
	all := make([]migration, len(names))
	for i, name := range names {
		script, err := migrationFiles.ReadFile(name)
		if err != nil {
			return nil, err
		}
		all[i].script = string(script)
		if _, err := fmt.Sscanf(name, "migrations/%d", &all[i].version); err != nil {
			return nil, fmt.Errorf("%s does not start with a number: %w", name, err)
		}
	}
	return all, nil
}

// Version is the study's format version: the number of its last migration.
func (s *Study) Version(ctx context.Context) (version int, err error) {
	err = s.db.QueryRowContext(ctx, `PRAGMA user_version`).Scan(&version)
	return version, err
}

func (s *Study) migrate(ctx context.Context, seed uint64) error {
	all, err := migrations()
	if err != nil {
		return err
	}
	latest := all[len(all)-1].version
	if version, err := s.Version(ctx); err == nil && version == latest {
		return nil
	}
	// SQLite does not wait its turn to switch to WAL, so two first openings
	// need a lock of their own.
	lock := flock.New(filepath.Join(s.Dir, DataDir, "migrate.lock"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	version, err := s.Version(ctx)
	if err != nil {
		return err
	}
	if version > latest {
		return bad.Errorf(
			"the study is of format %d, from a newer Overrule; "+
				"this one reads up to format %d, so upgrade it",
			version, latest)
	}
	if _, err := s.db.ExecContext(ctx, `PRAGMA journal_mode = WAL`); err != nil {
		return err
	}
	return s.Update(ctx, func(tx *Tx) error {
		for _, m := range all {
			if m.version <= version {
				continue
			}
			script := m.script + fmt.Sprintf(";\nPRAGMA user_version = %d", m.version)
			if _, err := tx.sql.ExecContext(ctx, script); err != nil {
				return fmt.Errorf("migrating to format %d: %w", m.version, err)
			}
		}
		const insert = `INSERT OR IGNORE INTO settings VALUES ('seed', ?)`
		_, err := tx.sql.ExecContext(ctx, insert, strconv.FormatUint(seed, 10))
		return err
	})
}
