package stats

import (
	"math"
	"testing"
)

// The expected chances are from a separate simulation of 600 draws each.
func TestChanceToShowFallAgreesWithASimulation(t *testing.T) {
	for tasks, want := range map[int][3]float64{
		20: {0, 0.20, 0.03}, 40: {0.01, 0.71, 0.18}, 80: {0.01, 0.98, 0.55}, 160: {0.01, 1, 0.92},
	} {
		for i, fall := range [3][2]float64{{0.4, 0.4}, {0.4, 0.2}, {0.2, 0.1}} {
			got := ChanceToShowFall(tasks, fall[0], fall[1], 0.95)
			t.Log(tasks, fall, got, want[i])
			if math.Abs(got-want[i]) > 0.05 {
				t.Errorf("%d tasks, %v: %.3f, want %v", tasks, fall, got, want[i])
			}
		}
	}
	if to, found := DetectableFall(60, 0.4, 0.8, 0.95); !found || to < 0.19 || to > 0.25 {
		t.Errorf("60 tasks show a fall from 0.4 to %v", to)
	}
	if _, found := DetectableFall(20, 0.2, 0.8, 0.95); found {
		t.Error("20 tasks show a fall from 0.2")
	}
}
