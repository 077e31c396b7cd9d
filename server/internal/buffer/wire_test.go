package buffer

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
)

func written(t *testing.T, text string, raw bool) []byte {
	t.Helper()
	var wire bytes.Buffer
	if err := writeResponse(&wire, response{Text: &Text{Data: []byte(text), Version: 3}}, raw); err != nil {
		t.Fatal(err)
	}
	return wire.Bytes()
}

// A companion of the first release ignores the wish for raw bytes.
func TestATextArrivesWholeInEitherForm(t *testing.T) {
	for _, text := range []string{"", "\n", "{\"follows\":1}\n\xff\x00", strings.Repeat("- [ ] Task\r\n", 10_000)} {
		for _, raw := range []bool{true, false} {
			answer, err := readResponse(bytes.NewReader(written(t, text, raw)))
			if err != nil || string(answer.Text.Data) != text || answer.Text.Version != 3 {
				t.Errorf("%.20q, raw %t: %v, %.40v", text, raw, err, answer.Text)
			}
		}
	}
}

func TestTheFirstReleaseGetsItsTextInJSON(t *testing.T) {
	list := newList()
	hold(t, list, &appender{text: Text{Data: []byte("- [ ] Task\n")}})
	held, _ := readClaim(claimPath(list, Unsaved))
	conn, err := dial(t.Context(), held.Address)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	if _, err := conn.Write([]byte(`{"deadline":"2999-01-01T00:00:00Z"}` + "\n")); err != nil {
		t.Fatal(err)
	}
	var answer struct{ Text struct{ Data []byte } }
	if err := json.NewDecoder(conn).Decode(&answer); err != nil || string(answer.Text.Data) != "- [ ] Task\n" {
		t.Errorf("read %q, %v", answer.Text.Data, err)
	}
}

// Taken for the list, the part that came would lose its other tasks at the next write.
func TestATextThatIsCutOffIsAFailure(t *testing.T) {
	wire := written(t, "- [ ] One\n- [ ] Two\n", true)
	for length := range wire {
		if _, err := readResponse(bytes.NewReader(wire[:length])); err == nil {
			t.Errorf("%q was taken for a whole response", wire[:length])
		}
	}
}
