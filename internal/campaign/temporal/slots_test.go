package temporal

import (
	"testing"

	"go.temporal.io/sdk/worker"
)

type permitInfo struct {
	worker.SlotReleaseInfo
	permit *worker.SlotPermit
}

func (p permitInfo) Permit() *worker.SlotPermit { return p.permit }

func TestOnlyJobsAndNotIdlePollsKeepOtherQueuesOut(t *testing.T) {
	s := newSlotPool(1)
	idle, busy, late := &queueSlots{slotPool: s}, &queueSlots{slotPool: s}, &queueSlots{slotPool: s}
	poll, job := idle.TryReserveSlot(nil), busy.TryReserveSlot(nil)
	if poll == nil || job == nil || busy.TryReserveSlot(nil) != nil {
		t.Fatal("with one slot, each queue must have just one poll")
	}
	busy.MarkSlotUsed(permitInfo{permit: job})
	idle.ReleaseSlot(permitInfo{permit: poll})
	if idle.TryReserveSlot(nil) != nil || late.TryReserveSlot(nil) != nil {
		t.Fatal("a full worker polls")
	}
	go busy.ReleaseSlot(permitInfo{permit: job})
	if permit, err := late.ReserveSlot(t.Context(), nil); permit == nil || err != nil {
		t.Fatalf("a free slot was not given: %v", err)
	}
}
