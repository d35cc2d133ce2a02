package adapter

import (
	"context"
	"testing"
)

func TestLargeRequestsWaitForRoom(t *testing.T) {
	h := newHandler()
	impatient, cancel := context.WithCancel(t.Context())
	cancel()
	done, err := h.wait(t.Context(), 2*h.room)
	if err != nil {
		t.Fatalf("a request larger than the room is not served alone: %v", err)
	}
	if h.inFlight.TryAcquire(smallRequest + 1) {
		t.Error("there is room beside a request that fills it")
	}
	if _, err := h.wait(impatient, smallRequest); err != nil {
		t.Errorf("a small request had to wait: %v", err)
	}
	done()
	if !h.inFlight.TryAcquire(h.room) {
		t.Error("the room was not given back")
	}
}
