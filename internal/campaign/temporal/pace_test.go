package temporal

import (
	"testing"
	"time"

	"go.temporal.io/sdk/client"

	"github.com/overrule/overrule/internal/testutil/servertest"
)

func TestTheTimetableOutlastsItsHistory(t *testing.T) {
	c, err := client.Dial(client.Options{HostPort: servertest.Temporal(t).Address, Logger: discardLogger})
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()
	process := &workerProcess{connection: &connection{client: c}, slots: newSlotPool(1), fail: func(error) {}}
	w, err := process.start(commonQueue, nil, pingReply{})
	if err != nil {
		t.Fatal(err)
	}
	defer w.Stop()
	pacers := []*pacer{{client: c, key: "j"}, {client: c, key: "j"}}
	start := time.Now()
	for i := range reservationsPerRun + 10 {
		turn, err := pacers[i%2].nextTurn(t.Context(), time.Hour)
		if hours := int(turn.Sub(start).Round(time.Hour).Hours()); err != nil || hours < i || hours > i+2 {
			t.Fatalf("at one request an hour, request %d is due after %d hours: %v", i, hours, err)
		}
	}
	now, err := c.DescribeWorkflow(t.Context(), paceID("j"), "")
	if err != nil {
		t.Fatal(err)
	}
	if events := now.RawResponse.GetWorkflowExecutionInfo().GetHistoryLength(); events > 100 {
		t.Errorf("the history has %d events", events)
	}
}
