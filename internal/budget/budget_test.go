package budget

import (
	"errors"
	"strings"
	"testing"
)

func TestTheLimitThatARefusalAsksForIsEnough(t *testing.T) {
	defer Set(None)
	const need = 70 << 20
	Set(Limit{79 << 20, "as given"})
	err := Check("big.json", need)
	if !errors.As(err, new(*Error)) || !strings.Contains(err.Error(), "big.json: too large: it needs at least 80 MiB") {
		t.Errorf("under 79 MiB: %v", err)
	}
	Set(Limit{80 << 20, "as given"})
	if err := Check("big.json", need); err != nil {
		t.Errorf("under 80 MiB: %v", err)
	}
}
