package temporal

import (
	"context"
	"sync"

	"go.temporal.io/sdk/worker"
)

// slotPool keeps a busy worker from taking jobs that an idle one could do, although
// it polls a queue for each judge. A poll that is waiting for a job counts against
// its own queue only, since it may wait for ever; so a worker can come to hold
// a job or two for each judge beyond its width, which wait their turn.
type slotPool struct {
	width int

	mu      sync.Mutex
	taken   int
	changed chan struct{}
}

func newSlotPool(width int) *slotPool { return &slotPool{width: width, changed: make(chan struct{})} }

// queueSlots is one queue's way to the seats, as a worker.SlotSupplier.
type queueSlots struct {
	*slotPool
	polling int
}

func (d *queueSlots) ReserveSlot(ctx context.Context, _ worker.SlotReservationInfo) (*worker.SlotPermit, error) {
	for {
		permit, changed := d.try()
		if permit != nil {
			return permit, nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (d *queueSlots) TryReserveSlot(worker.SlotReservationInfo) *worker.SlotPermit {
	permit, _ := d.try()
	return permit
}

func (d *queueSlots) try() (*worker.SlotPermit, <-chan struct{}) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.taken+d.polling >= d.width {
		return nil, d.changed
	}
	d.polling++
	return &worker.SlotPermit{UserData: &d.polling}, nil
}

// MarkSlotUsed moves a permit from one count to the other. Its UserData is the count that it is in.
func (d *queueSlots) MarkSlotUsed(info worker.SlotMarkUsedInfo) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.polling--
	d.taken++
	info.Permit().UserData = &d.taken
}

func (d *queueSlots) ReleaseSlot(info worker.SlotReleaseInfo) {
	d.mu.Lock()
	defer d.mu.Unlock()
	*info.Permit().UserData.(*int)--
	close(d.changed)
	d.changed = make(chan struct{})
}

func (d *queueSlots) MaxSlots() int { return d.width }

// tuner gives the activities of one queue a door, and all else the SDK's defaults.
func (s *slotPool) tuner() (worker.WorkerTuner, error) {
	usual, err := worker.NewFixedSizeTuner(worker.FixedSizeTunerOptions{})
	if err != nil {
		return nil, err
	}
	return worker.NewCompositeTuner(worker.CompositeTunerOptions{
		ActivitySlotSupplier: &queueSlots{slotPool: s}, WorkflowSlotSupplier: usual.GetWorkflowTaskSlotSupplier(),
		LocalActivitySlotSupplier: usual.GetLocalActivitySlotSupplier(), NexusSlotSupplier: usual.GetNexusSlotSupplier(),
		SessionActivitySlotSupplier: usual.GetSessionActivitySlotSupplier(),
	})
}
