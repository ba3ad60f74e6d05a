package stats

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"slices"
)

// Allocate shares total draws among strata as evenly as their sizes allow: what
// a small stratum cannot take goes to the others.
func Allocate(sizes []int, total int) []int {
	order := make([]int, len(sizes))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(sizes[a], sizes[b]) })
	draws := make([]int, len(sizes))
	for served, i := range order {
		draws[i] = min(sizes[i], total/(len(sizes)-served))
		total -= draws[i]
	}
	return draws
}

// Lot is the number that a unit draws under a seed. The n units with the lowest lots are a
// simple random sample that depends on neither the units' order nor the machine.
func Lot(seed uint64, identity ...string) uint64 {
	// The prefix keeps a draw independent of anything else that hashes the same seed and names.
	text := binary.BigEndian.AppendUint64([]byte("lot"), seed)
	for _, part := range identity {
		text = append(binary.AppendUvarint(text, uint64(len(part))), part...)
	}
	sum := sha256.Sum256(text)
	return binary.BigEndian.Uint64(sum[:])
}
