package view

import (
	"fmt"
	"time"
)

// Age is as in "12m" or "3d".
func Age(passed time.Duration) string {
	switch {
	case passed < time.Minute:
		return "just now"
	case passed < time.Hour:
		return fmt.Sprintf("%dm", passed/time.Minute)
	case passed < 24*time.Hour:
		return fmt.Sprintf("%dh", passed/time.Hour)
	}
	return fmt.Sprintf("%dd", passed/(24*time.Hour))
}
