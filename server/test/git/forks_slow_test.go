//go:build slow

package git

import "testing"

func TestNoCleanMergeOfAForkIsWrong(t *testing.T) {
	if all := seededForks(); judge(t, all) < len(all)/2 {
		t.Error("too few are clean to show much")
	}
}
