// Empty answers each request at once and with nothing. Its times are what the
// speed benchmark, the system and Go's runtime take, whatever the server does.
package main

import (
	"bufio"
	"os"
	"strconv"
	"strings"
)

func main() {
	requests := 0
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		if strings.Contains(lines.Text(), `"id":`) {
			requests++
			_, _ = os.Stdout.WriteString(`{"id":` + strconv.Itoa(requests) + `,"result":{}}` + "\n")
		}
	}
}
