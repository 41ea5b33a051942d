package seal

import (
	"bytes"
	"encoding/hex"
	"strings"
	"testing"
)

func boxOf(t *testing.T, fill byte) *Box {
	t.Helper()
	box, err := New(bytes.Repeat([]byte{fill}, KeySize))
	if err != nil {
		t.Fatal(err)
	}
	return box
}

func TestKeySize(t *testing.T) {
	if _, err := New(make([]byte, 16)); err == nil || err.Error() != "the key has 16 bytes, not 32" {
		t.Errorf("got %v", err)
	}
}

func TestRoundTrip(t *testing.T) {
	box := boxOf(t, 1)
	for _, text := range []string{"", "canary"} {
		sealed := box.Seal([]byte(text))
		// Callers take nil for no file, so an empty one must not become that.
		if got, err := box.Open(sealed); got == nil || string(got) != text {
			t.Errorf("got %#v (%v), want %q", got, err, text)
		}
		if bytes.Contains(sealed, []byte("canary")) || bytes.Equal(sealed, box.Seal([]byte(text))) {
			t.Errorf("%x gives its content away", sealed)
		}
	}
}

func TestOpenRefusesWhatWasChanged(t *testing.T) {
	box := boxOf(t, 1)
	sealed := box.Seal([]byte("canary"))
	bad := [][]byte{boxOf(t, 2).Seal([]byte("canary"))}
	for i := range sealed {
		flipped := bytes.Clone(sealed)
		flipped[i] ^= 1
		bad = append(bad, flipped, sealed[:i])
	}
	for _, data := range bad {
		if got, err := box.Open(data); err == nil {
			t.Errorf("%x opens as %q", data, got)
		}
	}
}

// Existing homes depend on these values, which other implementations of HKDF, GCM and HMAC computed.
func TestStoredFormat(t *testing.T) {
	box := boxOf(t, 1)
	sealed, _ := hex.DecodeString("020202020202020202020202d047b88ebaa9705fd2aa96c49b606f6599e6564f8a55")
	if got, err := box.Open(sealed); string(got) != "canary" {
		t.Errorf("got %q (%v)", got, err)
	}
	const signature = "43e562f6aa92e16f9bc844ebf4f91e668f04a66f0f1bc5f81c60b9418ec3f0ba"
	if got := box.Sign("a", "bc"); got != signature {
		t.Errorf("got %s, want %s", got, signature)
	}
	if long := strings.Repeat("tea", 1000); box.Sign(long+"a") == box.Sign(long+"b") {
		t.Error("the end of a long part is not signed")
	}
	if box.Sign("ab", "c") == signature || boxOf(t, 2).Sign("a", "bc") == signature {
		t.Error("other parts or another key give the same signature")
	}
}
