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

func newSlotPool(width int) *slotPool {
	return &slotPool{width: width, changed: make(chan struct{})}
}

// queueSlots is one queue's view of the pool, as a worker.SlotSupplier.
type queueSlots struct {
	*slotPool
	polling int
}

func (q *queueSlots) ReserveSlot(
	ctx context.Context, _ worker.SlotReservationInfo,
) (*worker.SlotPermit, error) {
	for {
		permit, changed := q.try()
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

func (q *queueSlots) TryReserveSlot(worker.SlotReservationInfo) *worker.SlotPermit {
	permit, _ := q.try()
	return permit
}

// try returns a permit, or else a channel that is closed when one may be free.
func (q *queueSlots) try() (*worker.SlotPermit, <-chan struct{}) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.taken+q.polling >= q.width {
		return nil, q.changed
	}
	q.polling++
	return &worker.SlotPermit{UserData: &q.polling}, nil
}

// MarkSlotUsed moves a permit from polling to taken. Its UserData points to the count
// that it is in.
func (q *queueSlots) MarkSlotUsed(info worker.SlotMarkUsedInfo) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.polling--
	q.taken++
	info.Permit().UserData = &q.taken
}

func (q *queueSlots) ReleaseSlot(info worker.SlotReleaseInfo) {
	q.mu.Lock()
	defer q.mu.Unlock()
	*info.Permit().UserData.(*int)--
	close(q.changed)
	q.changed = make(chan struct{})
}

func (q *queueSlots) MaxSlots() int { return q.width }

// tuner gives the activities of one queue slots from the pool, and all else the SDK's defaults.
func (p *slotPool) tuner() (worker.WorkerTuner, error) {
	usual, err := worker.NewFixedSizeTuner(worker.FixedSizeTunerOptions{})
	if err != nil {
		return nil, err
	}
	return worker.NewCompositeTuner(worker.CompositeTunerOptions{
		ActivitySlotSupplier:        &queueSlots{slotPool: p},
		WorkflowSlotSupplier:        usual.GetWorkflowTaskSlotSupplier(),
		LocalActivitySlotSupplier:   usual.GetLocalActivitySlotSupplier(),
		NexusSlotSupplier:           usual.GetNexusSlotSupplier(),
		SessionActivitySlotSupplier: usual.GetSessionActivitySlotSupplier(),
	})
}
