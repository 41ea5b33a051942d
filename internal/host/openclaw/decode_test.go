package openclaw

import (
	"bytes"
	"encoding/json"
	"testing"
)

func FuzzEvent(f *testing.F) {
	f.Add([]byte(`{"event":"before_tool","workspace":"/w","owner":true,"tool":"write","params":{"path":"MEMORY.md","content":"a"}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		if event, err := decode(bytes.NewReader(data)); err == nil && (event.Event == "" || !json.Valid(bytes.TrimPrefix(data, []byte("\uFEFF")))) {
			t.Fatalf("it is taken for %+v", event)
		}
	})
}
