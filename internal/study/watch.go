package study

import (
	"context"
	"database/sql"
	"sync"
)

// Watcher tells when a study has changed. It is safe for concurrent use.
type Watcher struct {
	mu sync.Mutex
	// SQLite counts the commits of every connection but the one that asks, so
	// this one never writes.
	conn *sql.Conn
}

// Watch starts a watcher, which the caller closes before the study.
func (s *Study) Watch(ctx context.Context) (*Watcher, error) {
	conn, err := s.db.Conn(ctx)
	return &Watcher{conn: conn}, err
}

// Version differs from its last value if any process has written to the study since.
func (w *Watcher) Version(ctx context.Context) (version int64, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	// The driver discards a connection whose query was interrupted.
	ctx = context.WithoutCancel(ctx)
	err = w.conn.QueryRowContext(ctx, `PRAGMA data_version`).Scan(&version)
	return version, err
}

// Close ends the watch.
func (w *Watcher) Close() error { return w.conn.Close() }
