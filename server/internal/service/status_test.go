package service

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"ticklist/server/test/harness"
)

func TestAFullGroupIsCutOffAndHidesNoOther(t *testing.T) {
	var list strings.Builder
	for i := range maxRows + 5 {
		fmt.Fprintf(&list, "- [/] Task %d\n", i)
	}
	s, _, _ := project(t, list.String()+"- [?] Asked\n")
	status, err := s.Status(t.Context(), "")
	harness.Check(t, err)
	told := slices.ContainsFunc(status.Warnings, func(warning string) bool { return strings.Contains(warning, "10,000") })
	if len(status.Doing) != maxRows || len(status.Waiting) != 1 || !told {
		t.Errorf("got %d in progress, %d waiting and %q", len(status.Doing), len(status.Waiting), status.Warnings)
	}
}
