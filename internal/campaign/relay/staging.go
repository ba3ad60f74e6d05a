package relay

import (
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/overrule/overrule/internal/base/blob"
)

// transfersAtOnce is for each job.
const transfersAtOnce = 8

// stagingStore is a store for one job. It reads through to another store, holds back
// what is put, and remembers both. Unlike other stores, it is for one goroutine at a time.
type stagingStore struct {
	from     blob.Getter
	got, put map[string][]byte
	// failed is the first read that went wrong. Every later read fails with it.
	failed error
}

func newStagingStore(from blob.Getter) *stagingStore {
	return &stagingStore{from: from, got: map[string][]byte{}, put: map[string][]byte{}}
}

func (t *stagingStore) Get(hash string) (data []byte, err error) {
	data, had := t.got[hash]
	if had || t.failed != nil {
		return data, t.failed
	}
	if data, t.failed = t.from.Get(hash); t.failed == nil {
		t.got[hash] = data
	}
	return data, t.failed
}

// Put leaves out what was read, since the other side has that.
func (t *stagingStore) Put(data []byte) (string, error) {
	hash := blob.Hash(data)
	if _, had := t.got[hash]; !had {
		t.put[hash] = data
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
