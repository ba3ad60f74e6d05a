package tabular

import "hash/maphash"

var hashSeed = maphash.MakeSeed()

func hashOf(text []byte) uint32 { return uint32(maphash.Bytes(hashSeed, text)) }

// hashIndex is an open-addressing hash table of consecutive numbers, whose keys the caller
// holds. A map keyed by a million run ids would hold a string for each, and take most of a
// table's time and memory.
type hashIndex struct {
	// A slot has the hash in its high half and the number plus one in its low half. A free
	// slot is 0.
	slots []uint64
	used  int
	// prefetchSum keeps the reads of warm from being optimised away.
	prefetchSum uint64
}

// reserve makes room for that many more numbers.
func (x *hashIndex) reserve(more int) {
	size := max(len(x.slots), 16)
	for size < 2*(x.used+more) {
		size *= 2
	}
	if size == len(x.slots) {
		return
	}
	slots, mask := make([]uint64, size), uint32(size-1)
	for _, slot := range x.slots {
		if slot != 0 {
			at := uint32(slot>>32) & mask
			for slots[at] != 0 {
				at = (at + 1) & mask
			}
			slots[at] = slot
		}
	}
	x.slots = slots
}

// prefetchRows is how many rows are prefetched at a time. With many more, the first would
// be evicted from the cache before they are used.
const prefetchRows = 64

// prefetch loads the slots of the hashes into the processor's cache. In this tight loop
// the cache misses overlap, whereas findOrAdd would wait for each in turn.
func (x *hashIndex) prefetch(hashes []uint32) {
	mask, sum := uint32(len(x.slots)-1), uint64(0)
	for _, hash := range hashes {
		sum += x.slots[hash&mask]
	}
	x.prefetchSum = sum
}

// findOrAdd returns the number with that hash which matches, or else adds the
// next number, counting from 0. Room must have been reserved.
func (x *hashIndex) findOrAdd(hash uint32, matches func(int32) bool) (number int32, isNew bool) {
	mask := uint32(len(x.slots) - 1)
	for at := hash & mask; ; at = (at + 1) & mask {
		slot := x.slots[at]
		if slot == 0 {
			x.used++
			x.slots[at] = uint64(hash)<<32 | uint64(x.used)
			return int32(x.used - 1), true
		}
		if uint32(slot>>32) == hash && matches(int32(slot)-1) {
			return int32(slot) - 1, false
		}
	}
}

// dictionary numbers distinct texts. The empty text is 0.
type dictionary struct {
	index  hashIndex
	values []string
	last   int32
	hashes []uint32
}

func newDictionary() *dictionary {
	d := &dictionary{values: []string{""}}
	d.index.used = 1
	return d
}

// prefetch loads what code will need for a field's next cells into the processor's cache.
// A small dictionary is there already.
func (d *dictionary) prefetch(b *batch, f *field, from int) {
	if len(d.values) < 4096 {
		return
	}
	d.hashes = d.hashes[:0]
	for row := from; row < min(from+prefetchRows, len(f.cells)); row++ {
		d.hashes = append(d.hashes, hashOf(b.text(f, row)))
	}
	d.index.prefetch(d.hashes)
	mask, sum := uint32(len(d.index.slots)-1), uint64(0)
	for _, hash := range d.hashes {
		if value := d.values[max(int32(d.index.slots[hash&mask])-1, 1)]; value != "" {
			sum += uint64(value[0])
		}
	}
	d.index.prefetchSum = sum
}

func (d *dictionary) code(text []byte) (code int32, isNew bool) {
	if len(text) == 0 {
		return 0, false
	}
	if d.values[d.last] == string(text) {
		return d.last, false
	}
	d.index.reserve(1)
	d.last, isNew = d.index.findOrAdd(hashOf(text), func(code int32) bool {
		return d.values[code] == string(text)
	})
	if isNew {
		d.values = append(d.values, string(text))
	}
	return d.last, isNew
}
