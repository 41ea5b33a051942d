// Package seal encrypts and signs what Cikada stores, under the one key in its home.
// Saved files and held requests may hold secrets, so no text is stored in the clear.
package seal

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"strconv"
)

// KeySize is the length of the home's key in bytes.
const KeySize = 32

// Box holds the keys that are derived from the home's key.
type Box struct {
	cipher  cipher.AEAD
	signing []byte
}

// New derives a box from the home's key.
func New(key []byte) (*Box, error) {
	if len(key) != KeySize {
		return nil, fmt.Errorf("the key has %d bytes, not %d", len(key), KeySize)
	}
	derived, err := hkdf.Key(sha256.New, key, nil, "cikada 1", 2*KeySize)
	if err != nil {
		return nil, err
	}
	block, err := aes.NewCipher(derived[:KeySize])
	if err != nil {
		return nil, err
	}
	aead, err := cipher.NewGCMWithRandomNonce(block)
	return &Box{cipher: aead, signing: derived[KeySize:]}, err
}

// Seal encrypts data.
func (b *Box) Seal(data []byte) []byte { return b.cipher.Seal(nil, nil, data, nil) }

// Open decrypts what Seal returned.
func (b *Box) Open(sealed []byte) ([]byte, error) {
	data, err := b.cipher.Open([]byte{}, nil, sealed, nil)
	if err != nil {
		return nil, errors.New("stored data does not match the key")
	}
	return data, nil
}

// Sign returns a keyed hash of the parts, which tells nothing about them to one without the key.
func (b *Box) Sign(parts ...string) string {
	mac := hmac.New(sha256.New, b.signing)
	// In pieces, since a part may be a whole file.
	piece := make([]byte, 0, 1024)
	for _, part := range parts {
		mac.Write(append(strconv.AppendInt(piece, int64(len(part)), 10), ':'))
		for part != "" {
			n := copy(piece[:cap(piece)], part)
			mac.Write(piece[:n])
			part = part[n:]
		}
	}
	return hex.EncodeToString(mac.Sum(nil))
}
