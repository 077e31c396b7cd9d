// Hold keeps a file open, as a virus scanner would, until its input ends.
package main

import (
	"fmt"
	"io"
	"log"
	"os"
)

func main() {
	file, err := os.Open(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	defer file.Close()
	fmt.Println("open")
	_, _ = io.Copy(io.Discard, os.Stdin)
}
