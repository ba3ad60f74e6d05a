package relay

import (
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/overrule/overrule/internal/base/blob"
)

// transfersAtOnce is for each job.
const transfersAtOnce = 8

// stagingStore is a blob store for one job. It reads through to another store, keeps what
// is put in memory, and remembers both. Unlike other stores, it is not safe for concurrent use.
type stagingStore struct {
	from     blob.Getter
	got, put map[string][]byte
	// failed is the first read that went wrong. Every later read fails with it.
	failed error
}

func newStagingStore(from blob.Getter) *stagingStore {
	return &stagingStore{from: from, got: map[string][]byte{}, put: map[string][]byte{}}
}

func (s *stagingStore) Get(hash string) (data []byte, err error) {
	data, had := s.got[hash]
	if had || s.failed != nil {
		return data, s.failed
	}
	data, s.failed = s.from.Get(hash)
	if s.failed == nil {
		s.got[hash] = data
	}
	return data, s.failed
}

// Put leaves out what was read, since the other side has that.
func (s *stagingStore) Put(data []byte) (string, error) {
	hash := blob.Hash(data)
	if _, had := s.got[hash]; !had {
		s.put[hash] = data
	}
	return hash, nil
}

func hashesOf(blobs map[string][]byte) []string { return slices.Sorted(maps.Keys(blobs)) }

// transfer runs move on several hashes at once.
func transfer(hashes []string, move func(hash string) error) error {
	var group errgroup.Group
	group.SetLimit(transfersAtOnce)
	for _, hash := range hashes {
		group.Go(func() error { return move(hash) })
	}
	return group.Wait()
}
